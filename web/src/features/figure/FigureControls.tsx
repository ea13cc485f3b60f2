import { Hand, Info, X, ZoomIn, ZoomOut } from "lucide-react";
import { useState } from "react";
import { type Figure, type RoomView, useAction } from "@/api";
import { IconButton, Popover, toastRefusal } from "@/ui";
import { Repertoire } from "./Repertoire";
import { setShown, useViewing, view } from "./state";
import { t } from "./strings";
import { Terms } from "./Terms";

const SHEET = "w-80 p-3";

/** The buttons of a room's figure, in the panel and in the desktop's window. */
export function FigureControls({ room, model }: { room: RoomView; model: Figure }) {
  const closeUp = useViewing((viewing) => viewing.closeUp);
  const [picking, setPicking] = useState(false);
  // The list would cover what it has set going.
  const playing = useAction("figure_play", { onMutate: () => setPicking(false), onError: toastRefusal });
  return (
    <>
      {room.joined && !room.archived && (
        <Popover
          label={t("play")}
          open={picking}
          onOpenChange={setPicking}
          align="end"
          className={SHEET}
          trigger={<IconButton size="sm" icon={Hand} label={t("play")} />}
        >
          <Repertoire model={model} onPlay={(cue) => playing.mutate({ room: room.id, ...cue })} />
        </Popover>
      )}
      <IconButton
        size="sm"
        icon={closeUp ? ZoomOut : ZoomIn}
        label={t(closeUp ? "wholeBody" : "closeUp")}
        onClick={() => view({ closeUp: !closeUp })}
      />
      <Popover
        label={t("terms")}
        align="end"
        className={SHEET}
        trigger={<IconButton size="sm" icon={Info} label={t("terms")} />}
      >
        <Terms model={model} />
      </Popover>
      <IconButton size="sm" icon={X} label={t("hide")} onClick={() => setShown(room.id, false)} />
    </>
  );
}
