import { useNavigate } from "@tanstack/react-router";
import {
  Compass,
  Keyboard,
  Languages,
  type LucideIcon,
  Plus,
  Search,
  Settings,
  SquarePen,
  SunMoon,
} from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { DocumentLine } from "@/features/documents";
import { toDocument } from "@/features/documents/address";
import { useDocumentsMatching } from "@/features/documents/finding";
import { showOverlay } from "@/features/memory/overlay";
import {
  partnerIn,
  RoomIcon,
  roomTitle,
  startNewDirect,
  startNewRoom,
  urgentIn,
  useOpenDirect,
  useRooms,
} from "@/features/rooms";
import { MemberLine, useMembers } from "@/features/roster";
import { startNewTask } from "@/features/tasks/overlay";
import { taskName, useTasksMatching } from "@/features/tasks/state";
import { LANGUAGES, language, setLanguage } from "@/i18n";
import { matching } from "@/lib/matching";
import { setTheme, THEMES } from "@/lib/theme";
import { Kbd, Modal, ModalTitle, Options, useOptions } from "@/ui";
import { useDestinations } from "./destinations";
import { useMyRooms } from "./myRooms";
import { show } from "./overlays";
import { Unread } from "./Sidebar";
import { t } from "./strings";

const MOST_SHOWN = 40;
const MOST_TASKS = 8;
const MOST_DOCUMENTS = 6;

const TaskLine = lazy(async () => ({ default: (await import("@/features/tasks/TaskLink")).TaskLine }));

interface Entry {
  names: string[];
  look: ReactNode;
  run: () => void;
  /** Higher comes first among equally good matches. */
  weight?: number;
}

const command = (Icon: LucideIcon, name: string, run: () => void, ...aliases: string[]): Entry => ({
  names: [name, ...aliases],
  run,
  look: (
    <>
      <Icon className="mx-[3px] text-faint" />
      <span className="truncate">{name}</span>
    </>
  ),
});

function usePlaces(): Record<"rooms" | "members", Entry[]> {
  const navigate = useNavigate();
  const openDirect = useOpenDirect();
  const { current } = useMyRooms();
  const all = useRooms();
  const open = (room: string) => navigate({ to: "/rooms/$room", params: { room } });
  const weightOf = (room: (typeof all)[number]) =>
    room.id === current || !room.joined || room.archived ? 0 : urgentIn(room) ? 3 : room.unread ? 2 : 1;
  const directs = new Map(all.filter(({ kind }) => kind === "direct").map((room) => [partnerIn(room), room]));

  const rooms = all
    .filter(({ kind }) => kind === "group")
    .map((room) => ({
      names: [room.name, roomTitle(room)],
      weight: weightOf(room),
      run: () => open(room.id),
      look: (
        <>
          <RoomIcon room={room} size={22} />
          <span className="truncate font-medium">{room.name}</span>
          <span className="min-w-0 flex-1 truncate text-faint text-sm">{room.topic}</span>
          <Unread room={room} />
        </>
      ),
    }));
  const members = useMembers()
    .filter(({ active, handle }) => active || directs.has(handle))
    .map((member) => {
      const direct = directs.get(member.handle);
      return {
        names: [member.name, member.handle],
        weight: direct && weightOf(direct),
        run: () => (direct ? open(direct.id) : openDirect(member.handle)),
        look: (
          <>
            <MemberLine member={member} />
            {direct && <Unread room={direct} />}
          </>
        ),
      };
    });
  return { rooms, members };
}

function useTaskEntries(query: string): Entry[] {
  const navigate = useNavigate();
  return useTasksMatching(query, !!query)
    .slice(0, query ? MOST_TASKS : 0)
    .map((task) => ({
      names: [task.title],
      run: () => navigate({ to: "/tasks/$task", params: { task: task.id } }),
      look: (
        <span className="ml-[3px] flex min-w-0 items-center gap-2.5">
          <Suspense fallback={`${taskName(task)} ${task.title}`}>
            <TaskLine task={task} />
          </Suspense>
        </span>
      ),
    }));
}

function useDocumentEntries(query: string): Entry[] {
  const navigate = useNavigate();
  return useDocumentsMatching(query || undefined, MOST_DOCUMENTS).map((document) => ({
    names: [document.name],
    run: () => navigate(toDocument(document.id)),
    look: (
      <Suspense fallback={document.name}>
        <DocumentLine document={document} />
      </Suspense>
    ),
  }));
}

function useCommands(): Entry[] {
  const destinations = useDestinations();
  const navigate = useNavigate();
  const other = language() === "en" ? "zh" : "en";
  return [
    ...destinations.map(({ icon, name, to }) => command(icon, t(name), () => navigate({ to }), to)),
    command(Plus, t("newTask"), startNewTask, "create task"),
    command(Plus, t("newEntry"), () => showOverlay({ name: "new" }), "remember"),
    command(
      Plus,
      t("newDocument"),
      () => navigate({ to: "/documents", search: { new: "" } }),
      "create document",
    ),
    command(Plus, t("newRoom"), startNewRoom, "create room"),
    command(SquarePen, t("newDirect"), startNewDirect, "dm"),
    command(Compass, t("browse"), () => navigate({ to: "/rooms" }), "join"),
    command(Settings, t("settings"), () => navigate({ to: "/settings" }), "settings"),
    ...THEMES.map((theme) =>
      command(SunMoon, t("useTheme", { theme: t(theme) }), () => setTheme(theme), theme),
    ),
    command(Languages, LANGUAGES[other], () => setLanguage(other), "language", "语言", "chinese"),
    command(Keyboard, t("shortcuts"), () => show("shortcuts")),
  ];
}

export function Switcher() {
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const { rooms, members } = usePlaces();
  const commands = useCommands();
  const [, sign = "", query = ""] = /^([#＃@＠>]?)\s*(.*)$/.exec(typed.trim()) ?? [];
  const only = { "#": rooms, "@": members, ">": commands }[sign.normalize("NFKC")];
  const pool = (only ?? [...rooms, ...members, ...commands]).toSorted(
    (a, b) => (b.weight ?? 0) - (a.weight ?? 0),
  );
  const found = matching(pool, query, ({ names }) => names).slice(0, MOST_SHOWN);
  const tasks = useTaskEntries(only ? "" : query);
  const documents = useDocumentEntries(only ? "" : query);
  const search = command(Search, query ? t("searchFor", { query: typed.trim() }) : t("search"), () =>
    navigate({ to: "/search", search: { q: typed.trim() || undefined } }),
  );
  const options = useOptions([...found, ...tasks, ...documents, search], typed, ({ run }) => {
    show(null);
    run();
  });

  return (
    <Modal
      onClose={() => show(null)}
      aria-describedby={undefined}
      className="floating fixed inset-x-2 top-2 mx-auto flex max-h-[min(28rem,80dvh)] max-w-xl flex-col rounded-xl sm:top-[14dvh]"
    >
      <ModalTitle className="sr-only">{t("jump")}</ModalTitle>
      <div className="flex shrink-0 items-center gap-3 border-b px-4.5">
        <Search className="text-faint" />
        <input
          {...options.combobox}
          aria-label={t("jump")}
          placeholder={t("switcherHint")}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          className="h-12 min-w-0 flex-1 text-lg outline-none"
        />
      </div>
      <Options label={t("results")} options={options} className="p-1.5">
        {({ look }) => look}
      </Options>
      <p className="flex touch:hidden shrink-0 items-center gap-1.5 border-t px-4 py-2 text-faint text-xs [&>kbd:not(:first-child)]:ml-2.5">
        <Kbd>#</Kbd> {t("rooms")} <Kbd>@</Kbd> {t("peopleAndAgents")} <Kbd>&gt;</Kbd> {t("commands")}
      </p>
    </Modal>
  );
}
