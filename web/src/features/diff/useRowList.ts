import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Row } from "./rows";

const HEIGHTS: Record<Row["kind"], number> = {
  top: 200,
  file: 40,
  hunk: 24,
  lines: 20,
  note: 44,
  finding: 84,
  draft: 120,
  end: 96,
};
// A diff of up to this many rows is drawn whole, so that the browser can search it.
const DRAWN_WHOLE = 600;

interface Cursor {
  key: string;
  /** 1 for the right side of a split row. */
  cell?: number;
  /** Where the row is brought to. With none it already has the focus, and stays put. */
  align?: "start" | "auto" | "center";
}

/** Draws the rows that are in view, and keeps a cursor on one, which has the focus. */
export function useRowList(rows: Row[]) {
  const scroller = useRef<HTMLElement>(null);
  const [cursor, setCursor] = useState<Cursor>();
  const cursorIndex = useMemo(() => rows.findIndex(({ key }) => key === cursor?.key), [rows, cursor?.key]);
  const headers = useMemo(() => rows.flatMap(({ kind }, index) => (kind === "file" ? [index] : [])), [rows]);

  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => HEIGHTS[rows[index]?.kind ?? "lines"],
    overscan: rows.length <= DRAWN_WHOLE ? DRAWN_WHOLE : 30,
    rangeExtractor: useCallback(
      (range: Range) => {
        const header = headers.findLast((index) => index <= range.startIndex) ?? 0;
        const drawn = new Set([0, header, Math.max(cursorIndex, 0), ...defaultRangeExtractor(range)]);
        return [...drawn].sort((a, b) => a - b);
      },
      [headers, cursorIndex],
    ),
    useFlushSync: false,
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a move of the cursor takes the focus
  useLayoutEffect(() => {
    if (!cursor?.align || cursorIndex < 0) return;
    const stops = scroller.current?.querySelectorAll<HTMLElement>(
      `[data-index="${cursorIndex}"] [data-stop]`,
    );
    const stop = stops?.[cursor.cell ?? 0] ?? stops?.[0];
    stop?.focus({ preventScroll: true });
    // A header sticks to the top, so the browser cannot say where it belongs.
    if (rows[cursorIndex]?.kind === "file") list.scrollToIndex(cursorIndex, { align: cursor.align });
    else
      stop
        ?.closest("[data-index]")
        ?.scrollIntoView({ block: cursor.align === "auto" ? "nearest" : cursor.align });
  }, [cursor]);

  const items = list.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = list.range ?? {};
  return {
    scroller,
    items,
    height: list.getTotalSize(),
    measure: list.measureElement,
    /** The header that stays at the top while its file scrolls by. */
    stuck: headers.findLast((index) => index <= startIndex),
    /** Where keys start from: the cursor if it is in view, and otherwise the top of the view. */
    here: cursorIndex >= startIndex - 1 && cursorIndex <= endIndex + 1 && cursor ? cursorIndex : startIndex,
    cursor,
    setCursor,
  };
}

export type RowList = ReturnType<typeof useRowList>;
