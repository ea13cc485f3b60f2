import { GripVertical, MoveDiagonal } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { createPortal } from "react-dom";
import type { Figure, RoomView } from "@/api";
import { useNarrow } from "@/lib/media";
import { useCuesOf } from "./cues";
import { between, dragging } from "./dragging";
import { FigureControls } from "./FigureControls";
import { FigureView } from "./FigureView";
import type { Stage } from "./stage/stage";
import { type Place, useViewing, view } from "./state";
import { t } from "./strings";
import { creditOf } from "./Terms";

const LEAST = { width: 180, height: 220 };
const AT_FIRST = { right: 16, top: 60, width: 248, height: 400 };
const ON_A_PHONE = { right: 8, top: 56, width: 210, height: 300 };
const HANDLE = "flex h-6 touch:h-11 touch-none items-center rounded-md text-faint";

function within(page: DOMRect, place: Place): Place {
  const width = between(LEAST.width, place.width, page.width);
  const height = between(LEAST.height, place.height, page.height);
  const right = between(0, place.right, page.width - width);
  return { width, height, right, top: between(0, place.top, page.height - height) };
}

function useBounds(element: HTMLElement) {
  const [bounds, setBounds] = useState(() => element.getBoundingClientRect());
  useLayoutEffect(() => {
    const watching = new ResizeObserver(() => setBounds(element.getBoundingClientRect()));
    watching.observe(element);
    return () => watching.disconnect();
  }, [element]);
  return bounds;
}

/** Floats over the page, and stays inside it. */
export function FigurePanel({ room, model }: { room: RoomView; model: Figure }) {
  const [main] = useState(() => document.querySelector("main") ?? document.body);
  const page = useBounds(main);
  const narrow = useNarrow();
  const viewing = useViewing();
  const [stage, setStage] = useState<Stage>();
  useCuesOf(room.id, stage);

  const place = within(page, viewing.place ?? (narrow ? ON_A_PHONE : AT_FIRST));
  const { right, top, width, height } = place;
  const put = (change: Partial<Place>) => view({ place: within(page, { ...place, ...change }) });
  const moving = dragging((x, y) => put({ right: right - x, top: top + y }));
  const sizing = dragging((x, y) =>
    put({ width: Math.min(width - x, page.width - right), height: Math.min(height + y, page.height - top) }),
  );

  return createPortal(
    <section
      aria-label={t("avatar")}
      style={{ left: page.right - right - width, top: page.top + top, width, height }}
      className="floating fixed z-15! flex flex-col"
    >
      <div className="flex items-center gap-0.5 p-1">
        <button
          type="button"
          data-handle
          aria-label={t("move", { name: model.name })}
          {...moving}
          className={`${HANDLE} min-w-0 flex-1 cursor-move gap-0.5`}
        >
          <GripVertical />
          <span className="truncate font-medium text-sm text-soft">{model.name}</span>
        </button>
        <FigureControls room={room} model={model} />
      </div>
      <div
        onPointerDown={moving.onPointerDown}
        className="min-h-0 flex-1 cursor-move touch-none overflow-clip"
      >
        <FigureView model={model} closeUp={viewing.closeUp} onStage={setStage} />
      </div>
      <div className="flex items-center gap-2 p-1 pr-2.5">
        <button
          type="button"
          data-handle
          aria-label={t("resize")}
          {...sizing}
          className={`${HANDLE} touch:w-11 w-6 shrink-0 cursor-nesw-resize justify-center`}
        >
          <MoveDiagonal />
        </button>
        <p className="min-w-0 flex-1 truncate text-right text-faint text-xs">{creditOf(model)}</p>
      </div>
    </section>,
    main,
  );
}
