import { useEffect, useEffectEvent } from "react";
import { isComposing } from "@/lib/keys";
import type { View } from "./address";
import { STEP_MINUTES, sameSpan, shifted, stretched } from "./gestures";
import type { Item } from "./items";
import { isBar } from "./layout";
import { hold, useScreen } from "./screen";
import { reschedule } from "./state";
import { DAY_MINUTES } from "./time";

const ELSEWHERE = "input:not([type=radio]), textarea, select, [role=dialog], [role=menu]";
const ARROWS: Record<string, [across: number, down: number]> = {
  arrowleft: [-1, 0],
  arrowright: [1, 0],
  arrowup: [0, -1],
  arrowdown: [0, 1],
};

/** Puts the focus on the nearest event in a direction. */
function walk(from: Element, across: number, down: number) {
  const here = from.getBoundingClientRect();
  const ahead = [...document.querySelectorAll<HTMLElement>("main [data-item]")].flatMap((element) => {
    const { left, top } = element.getBoundingClientRect();
    const [x, y] = [left - here.left, top - here.top];
    const [forward, aside] = [x * across + y * down, Math.abs(x * down + y * across)];
    return forward > 4 ? [{ element, distance: forward + aside * (down ? 8 : 0.2) }] : [];
  });
  ahead.sort((a, b) => a.distance - b.distance)[0]?.element.focus();
}

/** `commands` are by key. Shift and the arrows carry the event that has the focus, and with Alt move its end. */
export function useKeys(view: View, items: Item[], commands: Record<string, () => void>) {
  function carry(item: Item, across: number, down: number, stretching: boolean) {
    const span = useScreen.getState().held?.span ?? item;
    const downward = view === "month" ? 7 * DAY_MINUTES : isBar(span) ? 0 : STEP_MINUTES;
    const minutes = across * DAY_MINUTES + down * downward;
    hold({ item, byKeys: true, span: (stretching ? stretched : shifted)(span, minutes) });
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    if (event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (isComposing(event) || target.closest(ELSEWHERE)) return;
    const key = event.key.toLowerCase();
    const arrow = ARROWS[key];
    if (arrow && target.closest("input, aside")) return;
    if (key === "escape" && target.closest("aside")) return;
    const { held, moves } = useScreen.getState();
    const item = items.find((each) => each.key === target.getAttribute("data-item"));
    const movable = item?.occurrence?.may_edit && !moves[item.key];

    if (held?.byKeys && (key === "enter" || key === "escape")) {
      hold(undefined);
      if (key === "enter" && held.item && !sameSpan(held.item, held.span)) reschedule(held.item, held.span);
    } else if (arrow && movable && (event.shiftKey || held?.byKeys)) carry(item, ...arrow, event.altKey);
    else if (event.altKey || held) return;
    else if (arrow && item) walk(target, ...arrow);
    else if (commands[key]) commands[key]();
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", onKeyDown, { signal });
    addEventListener("focusout", () => useScreen.getState().held?.byKeys && hold(undefined), { signal });
    return () => listening.abort();
  }, []);
}
