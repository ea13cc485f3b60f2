import { PersonStanding } from "lucide-react";
import type { Command, InView } from "@/features/navigation/command";
import { setShown, useShown } from "./state";
import { t } from "./strings";

export function useCommands({ room }: InView): Command[] {
  const shown = useShown(room?.id ?? "");
  if (!room) return [];
  const about = { icon: PersonStanding, also: "vrm figure model 模型", here: true };
  const choose = {
    ...about,
    id: "figure.choose",
    names: t.inBoth("choose"),
    href: `/rooms/${room.id}?details=about`,
  };
  const toggle = {
    ...about,
    id: "figure.toggle",
    names: t.inBoth(shown ? "hide" : "show"),
    run: () => setShown(room.id, !shown),
  };
  return [...(room.joined ? [choose] : []), ...(room.figure ? [toggle] : [])];
}
