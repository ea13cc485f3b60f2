import { Server } from "lucide-react";
import type { Command } from "@/features/navigation/command";
import { inDesktop, tellDesktop } from "@/lib/desktop";
import { t } from "./strings";

export const useCommands = (): Command[] =>
  inDesktop
    ? [
        {
          id: "desktop.changeServer",
          icon: Server,
          names: t.inBoth("changeServer"),
          run: () => tellDesktop({ type: "choose_server" }),
        },
      ]
    : [];
