import { PersonStanding } from "lucide-react";
import { useEffect } from "react";
import type { RoomView } from "@/api";
import { inDesktop, openFloating } from "@/lib/desktop";
import { IconButton } from "@/ui";
import { FigurePanel } from "./FigurePanel";
import { setShown, useFigure, useShown } from "./state";
import { t } from "./strings";

let floating: Window | null = null;
addEventListener("pagehide", () => floating?.close());

/** In the header of a room that has a figure: its switch, and the figure itself. */
export function RoomFigure({ room }: { room: RoomView }) {
  const model = useFigure(room.figure);
  const shown = useShown(room.id);

  // The window follows the main one from room to room, and closes itself where there is nothing to show.
  useEffect(() => {
    if (!inDesktop || !shown) return;
    setShown(room.id, true);
    if (!floating || floating.closed) floating = openFloating("/window/figure", { width: 320, height: 480 });
  }, [room.id, shown]);

  return (
    <>
      <IconButton
        icon={PersonStanding}
        label={t("avatar")}
        aria-pressed={shown}
        onClick={() => setShown(room.id, !shown)}
      />
      {shown && model && !inDesktop && <FigurePanel room={room} model={model} />}
    </>
  );
}
