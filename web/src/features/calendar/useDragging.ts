import { type MouseEvent, type PointerEvent as ReactPointerEvent, useEffect, useRef } from "react";
import { newDraft } from "./draft";
import { drawn, moved, resized, type Spot, STEP_MINUTES, sameSpan, spanAt } from "./gestures";
import type { Item } from "./items";
import type { Span } from "./layout";
import { edit, hold, useScreen } from "./screen";
import { reschedule } from "./state";
import { addMinutes, DAY_MINUTES } from "./time";

const SLACK_PX = 5;
/** A finger scrolls, unless it rests first. */
const REST_MS = 350;
const EDGE_PX = 28;
const SCROLL_PX = 8;

type Point = { clientX: number; clientY: number };

function spotUnder({ clientX, clientY }: Point, step = STEP_MINUTES): Spot | undefined {
  const cell = document.elementsFromPoint(clientX, clientY).find((each) => each.hasAttribute("data-day"));
  if (!cell) return undefined;
  const { top, height } = cell.getBoundingClientRect();
  const wholeDay = !cell.hasAttribute("data-hours");
  const minutes = wholeDay ? 0 : Math.floor((((clientY - top) / height) * DAY_MINUTES) / step) * step;
  return { at: addMinutes(cell.getAttribute("data-day") ?? "", Math.max(0, minutes)), wholeDay };
}

function scrollNearEdge(scroller: Element | null, { clientY }: Point) {
  if (!scroller) return;
  const { top, bottom } = scroller.getBoundingClientRect();
  const inside = clientY >= top;
  const by = clientY > bottom - EDGE_PX ? 1 : inside && clientY < top + EDGE_PX ? -1 : 0;
  scroller.scrollTop += by * SCROLL_PX;
}

/** The props of a view in which events are drawn, moved and resized. Its cells carry `data-day`. */
export function useDragging(items: Item[]) {
  const ref = useRef<HTMLDivElement>(null);
  const dragged = useRef(false);

  useEffect(() => {
    // React's own touch listeners are passive, and so cannot stop a scroll.
    const keepStill = (event: Event) => useScreen.getState().held && event.preventDefault();
    const view = ref.current;
    view?.addEventListener("touchmove", keepStill, { passive: false });
    return () => view?.removeEventListener("touchmove", keepStill);
  }, []);

  function onPointerDown(down: ReactPointerEvent) {
    const target = down.target as HTMLElement;
    const key = target.closest<HTMLElement>("[data-item]")?.dataset.item;
    const item = items.find((each) => each.key === key);
    const from = spotUnder(down);
    dragged.current = false;
    if (down.button !== 0 || !down.isPrimary || !from || !ref.current?.contains(target)) return;
    if (item ? !item.occurrence?.may_edit : !target.hasAttribute("data-day")) return;
    if (key && useScreen.getState().moves[key]) return;

    const edge = target.dataset.edge as "start" | "end" | undefined;
    const byFinger = down.pointerType === "touch";
    const gesture = new AbortController();
    let pointer: Point = down;
    let span: Span | undefined;

    function spanTo(from: Spot, to: Spot) {
      if (item && !edge) return moved(item, from, to);
      if (to.wholeDay !== from.wholeDay) return undefined;
      return item && edge ? resized(item, edge, to) : drawn(from, to);
    }

    function follow() {
      if (gesture.signal.aborted) return;
      const to = spotUnder(pointer);
      const next = from && to && spanTo(from, to);
      if (next && !(span && sameSpan(span, next))) {
        span = next;
        hold({ span, item });
      }
      scrollNearEdge(target.closest("[data-scroller]"), pointer);
      requestAnimationFrame(follow);
    }

    function begin() {
      dragged.current = true;
      follow();
    }

    const resting = byFinger ? setTimeout(begin, REST_MS) : undefined;

    function end() {
      clearTimeout(resting);
      gesture.abort();
      hold(undefined);
    }

    function onMove(move: PointerEvent) {
      pointer = move;
      if (dragged.current || Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < SLACK_PX)
        return;
      if (byFinger) end();
      else begin();
    }

    function onUp(up: PointerEvent) {
      pointer = up;
      if (dragged.current) follow();
      end();
      if (span && !item) edit({ draft: newDraft(span) });
      else if (span && item && !sameSpan(span, item)) reschedule(item, span);
    }

    const { signal } = gesture;
    addEventListener("pointermove", onMove, { signal });
    addEventListener("pointerup", onUp, { signal });
    addEventListener("pointercancel", end, { signal });
    addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && end(), { signal });
  }

  function onClickCapture(click: MouseEvent) {
    if (dragged.current && click.detail > 0) {
      click.preventDefault();
      return click.stopPropagation();
    }
    const spot = (click.target as Element).hasAttribute("data-day") && spotUnder(click, 2 * STEP_MINUTES);
    if (spot) edit({ draft: newDraft(spanAt(spot)) });
  }

  return { ref, onPointerDown, onClickCapture };
}
