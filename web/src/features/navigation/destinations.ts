import {
  Bot,
  Brain,
  CalendarDays,
  ChartColumn,
  FileText,
  FolderGit2,
  Inbox,
  Laptop,
  Mail,
  ShieldCheck,
  SquareKanban,
  Users,
} from "lucide-react";
import { isAdmin, useMe } from "@/features/roster";

const DESTINATIONS = [
  { to: "/needs-me", name: "needsMe", icon: Inbox },
  { to: "/board", name: "board", icon: SquareKanban },
  { to: "/calendar", name: "calendar", icon: CalendarDays },
  { to: "/mail", name: "mail", icon: Mail },
  { to: "/projects", name: "projects", icon: FolderGit2 },
  { to: "/memory", name: "memory", icon: Brain },
  { to: "/documents", name: "documents", icon: FileText },
  { to: "/agents", name: "agents", icon: Bot },
  { to: "/computers", name: "computers", icon: Laptop },
  { to: "/people", name: "people", icon: Users },
  { to: "/usage", name: "usage", icon: ChartColumn },
] as const;
const FOR_ADMINS = [...DESTINATIONS, { to: "/admin", name: "admin", icon: ShieldCheck }] as const;

export const useDestinations = (): readonly (typeof FOR_ADMINS)[number][] =>
  isAdmin(useMe()) ? FOR_ADMINS : DESTINATIONS;
