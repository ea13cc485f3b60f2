import {
  Archive,
  ArrowDownUp,
  Bot,
  Brain,
  CalendarClock,
  CalendarPlus,
  Compass,
  FilePlus,
  FolderPlus,
  Hash,
  Keyboard,
  Languages,
  Laptop,
  Link,
  LogIn,
  LogOut,
  type LucideIcon,
  MailPlus,
  PanelRight,
  Pin,
  Search,
  Settings,
  Sparkles,
  SquareKanban,
  SquarePen,
  SquarePlus,
  SunMoon,
  UserPlus,
  Users,
  Workflow,
} from "lucide-react";
import { call, type RoomView } from "@/api";
import { useMailboxes } from "@/features/mail/mailboxes";
import { showOverlay } from "@/features/memory/overlay";
import { startNewDirect, startNewRoom } from "@/features/rooms";
import { isAdmin, useMe } from "@/features/roster";
import { startNewTask } from "@/features/tasks/overlay";
import { LANGUAGES, language, otherLanguage, setLanguage } from "@/i18n";
import { intend } from "@/lib/intents";
import { shortcut } from "@/lib/keys";
import { setTheme, THEMES } from "@/lib/theme";
import { copyText } from "@/ui";
import type { Command, InView } from "./command";
import { t } from "./commandStrings";
import { useDestinations } from "./destinations";
import { askToSignOut, show } from "./overlays";
import { t as pageWords } from "./strings";

type Name = Parameters<typeof t.inBoth>[0];
type Does = Omit<Command, "id" | "icon" | "names">;

const CREATE = "create add 创建 添加";
const command = (id: Name, icon: LucideIcon, does: Does): Command => ({
  id,
  icon,
  names: t.inBoth(id),
  ...does,
});
const onPage = (href: string, intent: string): Does => ({ href, run: () => intend(intent) });
const creating = (id: Name, icon: LucideIcon, does: Does) =>
  command(id, icon, { ...does, also: `${CREATE} ${does.also ?? ""}` });
const here = (name: Name, icon: LucideIcon, does: Does): Command => ({
  icon,
  names: t.inBoth(name),
  here: true,
  ...does,
});

function ofRoom({ id, kind, joined, archived }: RoomView): (Command | false)[] {
  const [path, group] = [`/rooms/${id}`, kind === "group"];
  const about = `${path}?details=about`;
  return [
    here("searchRoom", Search, { href: `/search?in=${id}` }),
    here("roomDetails", PanelRight, {
      href: about,
      also: "rename topic folder project 重命名 话题 文件夹 项目",
    }),
    group && here("roomMembers", Users, { href: `${path}?details=members`, also: "add invite 添加 邀请" }),
    here("roomPins", Pin, { href: `${path}?details=pins` }),
    here("workbench", Workflow, {
      href: `${path}?workbench=true`,
      also: "files graph panels 文件 工作图 面板",
    }),
    here("roomDocuments", FilePlus, { href: `/documents?room=${id}` }),
    here("copyRoomLink", Link, { run: () => copyText(location.origin + path) }),
    group && !joined && !archived && here("joinRoom", LogIn, { run: () => call("room_join", { room: id }) }),
    group && joined && here("leaveRoom", LogOut, onPage(about, "leaveRoom")),
    group && joined && !archived && here("archiveRoom", Archive, onPage(about, "archiveRoom")),
  ];
}

const ofTask = (id: string) => [
  ...(["changes", "graph", "comments", "history"] as const).map((view) =>
    here(`task_${view}`, SquareKanban, { href: `/tasks/${id}?view=${view}` }),
  ),
  here("workbench", Workflow, { href: `/tasks/${id}?workbench=true` }),
];

export function useCommands({ room, task }: InView): Command[] {
  const me = useMe();
  const admin = isAdmin(me);
  const hasMail = !!useMailboxes().data?.mailboxes.length;
  const pages = useDestinations().map(({ to, name, icon }) => ({
    id: name,
    icon,
    names: pageWords.inBoth(name),
    href: to,
    ...(name === "needsMe" && { keys: shortcut("I"), also: "inbox approvals 收件箱 审批" }),
    ...(name === "board" && { also: "tasks kanban 任务" }),
    ...(name === "usage" && { also: "cost spending 费用" }),
  }));
  return [
    ...(room ? ofRoom(room) : []),
    ...(task ? ofTask(task) : []),
    ...pages,
    command("search", Search, { href: "/search", also: "find 查找" }),
    command("browse", Compass, { href: "/rooms", also: "join 加入" }),
    command("settings", Settings, { href: "/settings", also: "preferences 偏好" }),
    creating("newTask", SquarePlus, { run: () => startNewTask() }),
    creating("newRoom", Hash, { run: startNewRoom, also: "channel 频道" }),
    creating("newDirect", SquarePen, { run: startNewDirect, also: "dm" }),
    creating("newAgent", Bot, onPage("/agents", "newAgent")),
    creating("newProject", FolderPlus, { href: "/projects?new=true", also: "git repository 仓库" }),
    creating("newEvent", CalendarPlus, { ...onPage("/calendar", "newEvent"), also: "meeting 会议" }),
    creating("newDocument", FilePlus, { href: "/documents?new=" }),
    creating("newEntry", Brain, { run: () => showOverlay({ name: "new" }), also: "remember 记住" }),
    hasMail && creating("newMail", MailPlus, { ...onPage("/mail", "newMail"), also: "email write" }),
    admin && creating("invite", UserPlus, onPage("/people", "invite")),
    creating("pair", Laptop, onPage("/computers", "pair")),
    command("schedule", CalendarClock, { ...onPage("/calendar", "schedule"), also: "routine 定时" }),
    command("transferCalendar", ArrowDownUp, { ...onPage("/calendar", "transferCalendar"), also: "ics" }),
    command("importMemory", ArrowDownUp, { run: () => showOverlay({ name: "import", scope: "global" }) }),
    command("exportMemory", ArrowDownUp, { run: () => showOverlay({ name: "export", scope: "global" }) }),
    admin && command("starters", Sparkles, { href: "/start" }),
    ...THEMES.map((theme) =>
      command(`theme_${theme}`, SunMoon, { run: () => setTheme(theme), also: "mode 模式" }),
    ),
    {
      id: "language",
      icon: Languages,
      names: [LANGUAGES[otherLanguage()], LANGUAGES[language()]],
      also: "language chinese 语言 英文",
      run: () => setLanguage(otherLanguage()),
    } satisfies Command,
    command("shortcuts", Keyboard, { run: () => show("shortcuts"), keys: shortcut("/"), also: "help 帮助" }),
    { icon: LogOut, names: t.inBoth("signOut"), also: "log logout 登出 注销", run: askToSignOut },
  ].filter((each) => each !== false);
}
