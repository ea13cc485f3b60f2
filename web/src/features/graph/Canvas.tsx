import { History, LocateFixed, Minus, Plus } from "lucide-react";
import { type KeyboardEvent, memo, useCallback, useLayoutEffect, useRef, useState } from "react";
import { formatNumber } from "@/i18n/format";
import { Button, IconButton } from "@/ui";
import { CellView } from "./CellView";
import { type Edge, leftOf, WIDTH } from "./cells";
import { setZoom } from "./choices";
import { cellAfter } from "./keys";
import type { LiveGraph } from "./live";
import { select, useSelection } from "./selection";
import { t } from "./strings";
import { useFollow } from "./useFollow";
import { useViewport } from "./useViewport";
import { tintOf } from "./words";

const ZOOM_STEP = 1.25;
const DRAWN_BEYOND_THE_VIEW = 200;

/** Draws only what is in view, so a step costs the same in a graph of any size. */
export function Canvas({ graph }: { graph: LiveGraph }) {
  const { sheet } = graph;
  const [following, setFollowing] = useState(true);
  const [cursor, setCursor] = useState<string>();
  const picked = useSelection((selection) => selection.cell?.id);
  const view = useViewport(() => setFollowing(false));
  const { active, offScreen, visitNext } = useFollow(sheet, view, following, cursor);
  const { zoom, box } = view;

  const top = box.top / zoom - DRAWN_BEYOND_THE_VIEW;
  const bottom = (box.top + box.height) / zoom + DRAWN_BEYOND_THE_VIEW;
  const [left, right] = [box.left / zoom - WIDTH * 2, (box.left + box.width) / zoom + WIDTH];
  const cells = sheet.cells
    .between(top, bottom)
    .filter(({ id, column }) => id !== cursor && leftOf(column) > left && leftOf(column) < right);
  const atCursor = sheet.cells.all.get(cursor ?? "");
  if (atCursor) cells.push(atCursor);
  cells.sort((a, b) => a.column - b.column || a.y - b.y);
  const tabStop = atCursor ?? cells.find((cell) => view.shows(cell)) ?? cells[0];

  const onPick = useCallback(
    (id: string, inspect: boolean) => {
      setCursor(id);
      setFollowing(false);
      if (inspect) select(graph.sheet.cells.all.get(id));
    },
    [graph],
  );

  const focusing = useRef(false);
  useLayoutEffect(() => {
    if (!focusing.current) return;
    focusing.current = false;
    view.props.ref.current?.querySelector<HTMLElement>("[data-cursor]")?.focus({ preventScroll: true });
  });
  // Details that open below or beside it must not cover the node that they are about.
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a change of size calls for it
  useLayoutEffect(() => {
    if (!following && atCursor && picked === cursor) view.reveal(atCursor);
  }, [box.width, box.height]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = (event.target as HTMLElement).closest("[data-cell]")?.getAttribute("data-cell");
    const here = sheet.cells.all.get(from ?? "") ?? tabStop;
    const next = here && cellAfter(event.key, here, sheet);
    if (next) {
      focusing.current = true;
      onPick(next.id, !!picked);
      view.reveal(next);
    } else if (event.key === "+" || event.key === "=") setZoom(zoom * ZOOM_STEP);
    else if (event.key === "-") setZoom(zoom / ZOOM_STEP);
    else if (event.key === "0") setZoom(1);
    else if (event.key === "f") setFollowing(!following);
    else if (event.key === "Escape" && picked) select();
    else return;
    event.preventDefault();
  }

  return (
    <div className="relative flex min-h-0 min-w-0 flex-1 flex-col">
      {/* biome-ignore lint/a11y/useSemanticElements: it scrolls, and holds no fields */}
      <div
        {...view.props}
        role="group"
        aria-label={t("nodes")}
        aria-description={t("keys")}
        onKeyDown={onKeyDown}
        className="min-h-0 flex-1 overflow-auto overscroll-contain bg-sunken [overflow-anchor:none]"
      >
        <div
          data-paper
          className="relative min-h-full min-w-full cursor-grab select-none overflow-hidden bg-[radial-gradient(var(--color-active)_1px,transparent_1px)] bg-size-[20px_20px] active:cursor-grabbing"
          style={{ width: sheet.width * zoom, height: sheet.height * zoom + box.height * 0.45 }}
        >
          <div className="absolute origin-top-left" style={{ scale: zoom }}>
            <svg aria-hidden className="pointer-events-none absolute size-px overflow-visible fill-none">
              {sheet.edges.between(top, bottom).map(({ id, kind, from, to, path, column }) => (
                <Line key={id} {...{ kind, from, to, path, column }} />
              ))}
            </svg>
            {cells.map((cell) => (
              <CellView
                key={cell.id}
                {...cell}
                spend={cell.kind === "turn" ? graph.tracks.get(cell.id)?.spend : undefined}
                active={active.has(cell.id)}
                picked={cell.id === picked}
                tabStop={cell === tabStop}
                onPick={onPick}
              />
            ))}
          </div>
        </div>
      </div>
      {graph.hasEarlier && box.top < 200 && (
        <Button
          size="sm"
          icon={History}
          onClick={() => {
            setFollowing(false);
            graph.showEarlier();
          }}
          className="absolute top-2 right-3"
        >
          {t("earlier")}
        </Button>
      )}
      <div className="pointer-events-none absolute inset-x-3 bottom-3 flex flex-wrap-reverse items-center gap-2 *:pointer-events-auto">
        <div className="flex items-center rounded-lg border bg-raised p-0.5 shadow-card">
          <IconButton icon={Minus} label={t("zoomOut")} onClick={() => setZoom(zoom / ZOOM_STEP)} />
          <button
            type="button"
            title={t("zoomReset")}
            onClick={() => setZoom(1)}
            className="h-7 touch:h-11 w-11 rounded-md text-soft text-xs tabular-nums hover:bg-active"
          >
            {formatNumber(zoom, { style: "percent" })}
          </button>
          <IconButton icon={Plus} label={t("zoomIn")} onClick={() => setZoom(zoom * ZOOM_STEP)} />
          <Button
            size="sm"
            variant="ghost"
            icon={LocateFixed}
            aria-pressed={following}
            onClick={() => setFollowing(!following)}
            className="ml-0.5 aria-pressed:bg-accent-soft aria-pressed:text-accent"
          >
            {t("follow")}
          </Button>
        </div>
        {offScreen > 0 && (
          <Button size="sm" variant="primary" onClick={() => setFollowing(visitNext())} className="ml-auto">
            {t("offScreen", { count: offScreen })}
          </Button>
        )}
      </div>
    </div>
  );
}

const Line = memo(function Line({ kind, from, to, path, column }: Omit<Edge, "id" | "y" | "height">) {
  return (
    <path
      d={path}
      data-edge={kind}
      data-from={from}
      data-to={to}
      stroke={tintOf(column)}
      strokeWidth={1.5}
      strokeLinecap="round"
      strokeLinejoin="round"
      opacity={kind === "next" ? 0.55 : 0.9}
    />
  );
});
