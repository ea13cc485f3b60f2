import { ShieldCheck } from "lucide-react";
import { type Command, within } from "@/features/navigation/command";
import { isAdmin, useMe } from "@/features/roster";
import { t } from "./strings";
import { TABS } from "./tabs";

const HOLDS: Record<string, string> = { members: "roles 角色", signUp: "waitlist 候补 申请" };

export const useCommands = (): Command[] =>
  (isAdmin(useMe()) ? TABS : []).map((tab) => ({
    id: `admin.${tab}`,
    icon: ShieldCheck,
    names: within(t.inBoth("admin"), t.inBoth(tab)),
    also: HOLDS[tab],
    href: `/admin?tab=${tab}`,
  }));
