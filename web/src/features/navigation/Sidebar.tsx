import { Link, useParams } from "@tanstack/react-router";
import clsx from "clsx";
import { ChevronDown, Compass, Pencil, Plus, Search } from "lucide-react";
import type { ReactNode } from "react";
import type { RoomView } from "@/api";
import { useHasDraft } from "@/features/composer";
import { NotificationOffer } from "@/features/notifications";
import { RoomIcon, RoomName, startNewDirect, startNewRoom, urgentIn, useOpenDirect } from "@/features/rooms";
import { myHandle, useMembers, useSession } from "@/features/roster";
import { shortcut } from "@/lib/keys";
import { Avatar, Count, IconButton, Kbd, Logo } from "@/ui";
import { AccountMenu } from "./AccountMenu";
import { useMyRooms } from "./myRooms";
import { show } from "./overlays";
import { Pages } from "./Pages";
import { ANY_SEARCH, ICON, ROW, usePreferences } from "./rows";
import { t } from "./strings";

const MOST_SUGGESTED = 8;

export function Sidebar() {
  const { workspace } = useSession();
  const { groups, directs } = useMyRooms();
  const openDirect = useOpenDirect();
  const unmet = useMembers()
    .filter(({ active, handle }) => active && handle !== myHandle())
    .filter(({ handle }) => !directs.some((room) => room.members.includes(handle)))
    .sort((a, b) => Number(b.kind === "agent") - Number(a.kind === "agent"))
    .slice(0, MOST_SUGGESTED);

  return (
    <nav aria-label={t("sidebar")} className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-2 px-4 md:mt-2">
        <Logo size={22} />
        <span className="truncate font-semibold tracking-tight">{workspace.name}</span>
      </div>
      <button
        type="button"
        onClick={() => show("switcher")}
        className="mx-2 flex h-8 touch:h-11 shrink-0 items-center gap-2 rounded-md border bg-surface px-2 text-faint text-sm shadow-card hover:border-line-strong"
      >
        <Search className={ICON} />
        <span className="flex-1 truncate text-left">{t("jump")}</span>
        <span className="touch:hidden">
          <Kbd>{shortcut("K")}</Kbd>
        </span>
      </button>
      <div className="relative flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-2">
        <Pages />
        <Group name="rooms" rooms={groups} action={t("newRoom")} onAction={startNewRoom}>
          <Link to="/rooms" activeOptions={{ exact: true, ...ANY_SEARCH }} className={`${ROW} text-faint`}>
            <Compass className={ICON} />
            {t("browse")}
          </Link>
        </Group>
        <Group name="directs" rooms={directs} action={t("newDirect")} onAction={startNewDirect}>
          {unmet.map((member) => (
            <button
              key={member.handle}
              type="button"
              onClick={() => openDirect(member.handle)}
              className={`${ROW} text-soft`}
            >
              <Avatar member={member} size={20} presence />
              <span className="truncate">{member.name}</span>
            </button>
          ))}
          {directs.length + unmet.length === 0 && (
            <button type="button" onClick={startNewDirect} className={`${ROW} text-faint`}>
              <Plus className={ICON} />
              {t("firstDirect")}
            </button>
          )}
        </Group>
      </div>
      <NotificationOffer />
      <AccountMenu />
    </nav>
  );
}

interface GroupProps {
  name: "rooms" | "directs";
  rooms: RoomView[];
  action: string;
  onAction: () => void;
  children: ReactNode;
}

/** Folded, it keeps the open room and those with something unread. */
function Group({ name, rooms, action, onAction, children }: GroupProps) {
  const [chosen, choose] = usePreferences();
  const folded = chosen[name] === false;
  const current = useParams({ strict: false }).room;
  return (
    <div className="flex flex-col gap-px">
      <div className="flex items-center justify-between pr-1 pl-1">
        <h2 className="font-medium text-faint text-xs">
          <button
            type="button"
            aria-expanded={!folded}
            onClick={() => choose(name, folded)}
            className="flex h-6 touch:h-11 items-center gap-1 rounded-md px-1.5 hover:bg-hover"
          >
            {t(name)}
            <ChevronDown className={clsx("size-3", folded && "-rotate-90")} />
          </button>
        </h2>
        <IconButton icon={Plus} size="sm" label={action} onClick={onAction} />
      </div>
      {rooms
        .filter(({ id, unread }) => !folded || unread > 0 || id === current)
        .map((room) => (
          <RoomLink key={room.id} room={room} />
        ))}
      {!folded && children}
    </div>
  );
}

function RoomLink({ room }: { room: RoomView }) {
  const hasDraft = useHasDraft(room.id);
  return (
    <Link
      to="/rooms/$room"
      params={{ room: room.id }}
      activeOptions={ANY_SEARCH}
      className={clsx(ROW, "group", room.unread > 0 ? "font-semibold text-ink" : "text-soft")}
    >
      <RoomIcon room={room} />
      <span className="flex-1 truncate">
        <RoomName room={room} />
      </span>
      {hasDraft && (
        <Pencil
          role="img"
          aria-label={t("draft")}
          className="size-3 text-faint group-aria-[current=page]:hidden"
        />
      )}
      <Unread room={room} />
    </Link>
  );
}

export function Unread({ room }: { room: RoomView }) {
  if (room.unread === 0) return null;
  const mentioned = room.kind === "group" && room.mentions > 0;
  const count = mentioned ? room.mentions : room.unread;
  return (
    <Count
      urgent={urgentIn(room) > 0}
      value={count}
      label={t(mentioned ? "mentions" : "unread", { count })}
    />
  );
}
