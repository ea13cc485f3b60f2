import { MoveDiagonal2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useRoom } from "@/features/rooms";
import { dragWindow } from "@/lib/desktop";
import { useTitle } from "@/lib/title";
import { useMainRoom } from "@/lib/windows";
import { useCuesOf } from "./cues";
import { between, dragging } from "./dragging";
import { FigureControls } from "./FigureControls";
import { FigureView } from "./FigureView";
import type { Stage } from "./stage/stage";
import { useFigure, useViewing } from "./state";
import { t } from "./strings";
import { creditOf } from "./Terms";

const UNTIL_POINTED_AT =
  "floating absolute flex items-center p-1 opacity-0 focus-within:opacity-100 group-hover:opacity-100";

/** The desktop app's see-through window. It shows the figure of the room that the main window showed last. */
export function FigureWindow() {
  const id = useMainRoom() ?? "";
  const room = useRoom(id);
  const model = useFigure(room?.figure);
  const { closeUp, shown } = useViewing();
  const [stage, setStage] = useState<Stage>();
  const wanted = !!room?.figure && shown?.[id] !== false;
  useCuesOf(id, stage);
  useTitle(t("avatar"));

  useEffect(() => {
    if (!wanted) window.close();
  }, [wanted]);

  if (!room || !model || !wanted) return null;
  const sizing = () => {
    const { innerWidth: width, innerHeight: height } = window;
    return dragging((x, y) =>
      resizeTo(between(200, width + x, screen.availWidth), between(240, height + y, screen.availHeight)),
    );
  };
  return (
    <main className="group relative min-h-0 flex-1 select-none overflow-clip">
      <div onPointerDown={({ button }) => button === 0 && dragWindow()} className="size-full cursor-move">
        <FigureView model={model} closeUp={closeUp} onStage={setStage} />
      </div>
      <div className={`${UNTIL_POINTED_AT} top-1 right-1 gap-0.5`}>
        <FigureControls room={room} model={model} />
      </div>
      <div
        className={`${UNTIL_POINTED_AT} right-1 bottom-1 max-w-[calc(100%-0.5rem)] gap-2 pl-2.5 text-faint`}
      >
        <p className="truncate text-xs">{creditOf(model)}</p>
        <button
          type="button"
          data-handle
          aria-label={t("resize")}
          onPointerDown={(event) => sizing().onPointerDown(event)}
          onKeyDown={(event) => sizing().onKeyDown(event)}
          className="grid size-6 shrink-0 cursor-nwse-resize place-items-center rounded-md"
        >
          <MoveDiagonal2 />
        </button>
      </div>
    </main>
  );
}
