import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { onReconnect } from "@/api";
import { useOffline } from "@/api/connection";
import { loadMore, type Row, type Stretch } from "@/features/history";
import { LiveTurns } from "@/features/turns";
import type { Lane } from "@/lib/lane";
import { Button, RefusalNotice } from "@/ui";
import { RowView } from "./RowView";
import { t } from "./strings";
import { usePinned } from "./usePinned";

const LOAD_WITHIN_ROWS = 12;
const FAR_PX = 240;

/** Where a list opens: at its end, at the "new" line or at a linked message. */
export type Start = { at: "end" } | { at: "new" | "link"; seq: number };

export interface ListControls {
  toEnd: () => void;
  reveal: (key: string) => void;
}

interface MessageListProps {
  ref: Ref<ListControls>;
  lane: Lane;
  stretch: Stretch;
  rows: Row[];
  start: Start;
  intro: ReactNode;
  /** The newest `seq` on screen, or infinity when that is the lane's last. */
  onSeen: (seq: number) => void;
  onLatest: () => void;
}

function estimate(row: Row | undefined): number {
  if (row?.kind !== "message") return 60;
  const { text, attachments } = row.message;
  return (
    (row.continued ? 26 : 54) + Math.min(Math.floor(text.length / 90), 60) * 22 + (attachments.length && 120)
  );
}

export function MessageList({ ref, lane, stretch, rows, start, intro, onSeen, onLatest }: MessageListProps) {
  const scroller = useRef<HTMLElement>(null);
  const [startIndex] = useState(() =>
    start.at === "end" ? -1 : rows.findIndex((row) => row.kind === "message" && row.message.seq >= start.seq),
  );
  // Until rows are measured, a start near the end can look like the end itself.
  const [settled, setSettled] = useState(startIndex < 0);
  const [error, setError] = useState<unknown>();
  const offline = useOffline();
  useEffect(() => onReconnect(() => setError(undefined)), []);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => estimate(rows[index]),
    initialOffset: () => rows.slice(0, startIndex).reduce((sum, row) => sum + estimate(row), 0),
    anchorTo: "end",
    // Staying at the end is left to `usePinned`, which also sees the live turns below the rows.
    scrollEndThreshold: -1,
    overscan: 8,
    paddingStart: 16,
    scrollPaddingStart: 64,
    useFlushSync: false,
  });

  useLayoutEffect(() => {
    if (startIndex >= 0)
      list.scrollToIndex(startIndex, { align: "start", onSettled: () => setSettled(true) });
  }, [list, startIndex]);

  const toEnd = usePinned(scroller, startIndex < 0, settled && !stretch.newer);
  useImperativeHandle(ref, () => ({
    toEnd,
    reveal: (key) => list.scrollToIndex(rows.findIndex((row) => row.key === key)),
  }));

  const items = list.getVirtualItems();
  const { startIndex: first = 0, endIndex: last = -1 } = list.range ?? {};
  const lastStored = rows.findLastIndex((row) => row.kind === "message");
  const lastShown = rows[Math.min(last, lastStored)];
  const atEnd = !stretch.newer && last >= 0 && last >= lastStored;
  const seen = atEnd ? Number.POSITIVE_INFINITY : lastShown?.kind === "message" ? lastShown.message.seq : 0;
  useEffect(() => onSeen(settled ? seen : 0), [onSeen, settled, seen]);

  const nearTop = stretch.older && (last >= 0 || rows.length === 0) && first < LOAD_WITHIN_ROWS;
  const nearBottom = stretch.newer && last >= rows.length - LOAD_WITHIN_ROWS;
  const wanted = nearTop ? "older" : nearBottom ? "newer" : null;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a page that has come may not be enough
  useEffect(() => {
    if (wanted && !error && !offline) loadMore(lane, wanted).catch(setError);
  }, [lane, wanted, error, offline, stretch]);

  const below = list.getTotalSize() - (list.scrollOffset ?? 0) - (list.scrollRect?.height ?? 0);
  const away = stretch.newer || (last >= 0 && (below > FAR_PX || last < lastStored - 1));

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <section
        ref={scroller}
        aria-label={t(lane.thread ? "replies" : "messages")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys lead from here into the messages
        tabIndex={0}
        onKeyDown={walk}
        className="flex min-h-0 flex-1 flex-col overflow-y-auto overflow-x-hidden overscroll-contain -outline-offset-2 [overflow-anchor:none]"
      >
        <div
          className={clsx("relative shrink-0", !lane.thread && "mt-auto")}
          style={{ height: list.getTotalSize() }}
        >
          {items.map(({ key, index, start: top }) => {
            const row = rows[index];
            return (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                style={{ top }}
                className="absolute inset-x-0"
              >
                {!row || row.kind === "intro" ? (
                  intro
                ) : (
                  <RowView lane={lane} row={row} singledOut={start.at === "link" ? start.seq : undefined} />
                )}
              </div>
            );
          })}
        </div>
        <div className="shrink-0 pb-3">
          {!stretch.newer && <LiveTurns room={lane.room} thread={lane.thread} />}
        </div>
      </section>
      {offline && (wanted === "newer" || (wanted && first === 0)) && (
        <p className="floating pointer-events-none absolute top-2 z-10 self-center px-3 py-1 text-soft text-xs">
          {t("moreNotKept")}
        </p>
      )}
      <RefusalNotice
        error={!offline && error}
        onRetry={() => setError(undefined)}
        className="absolute inset-x-4 top-2 z-10"
      />
      {away && (
        <Button
          size="sm"
          icon={ArrowDown}
          onClick={onLatest}
          className="absolute bottom-3 z-10 self-center rounded-full! shadow-float"
        >
          {t("jumpToLatest")}
        </Button>
      )}
    </div>
  );
}

/** Up and Down move from message to message, starting with the lowest in view. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const { currentTarget: list, target, key, altKey } = event;
  if (altKey || (key !== "ArrowUp" && key !== "ArrowDown")) return;
  const messages = [...list.querySelectorAll("article")];
  const from = messages.indexOf(target as HTMLElement);
  if (from < 0 && target !== list) return;
  const { bottom } = list.getBoundingClientRect();
  const next =
    from < 0
      ? messages.findLast((each) => each.getBoundingClientRect().top < bottom)
      : messages[from + (key === "ArrowUp" ? -1 : 1)];
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}
