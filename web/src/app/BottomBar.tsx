import { Link, useMatchRoute } from "@tanstack/react-router";
import { Hash, Inbox, type LucideIcon, MessageSquare, Search } from "lucide-react";
import type { ReactNode } from "react";
import { useNeedsMeCount } from "@/features/inbox";
import { useMyRooms } from "@/features/navigation/myRooms";
import { show } from "@/features/navigation/overlays";
import { urgentIn } from "@/features/rooms";
import { strings } from "@/i18n";
import { setDrawer } from "@/lib/drawer";
import { Count } from "@/ui";

const t = strings("bottomBar", {
  en: {
    rooms: "Rooms",
    chat: "Chat",
    needsMe: "Needs me",
    find: "Find",
    unread: "{{count}} unread",
    waiting: "{{count}} waiting",
  },
  zh: {
    rooms: "房间",
    chat: "聊天",
    needsMe: "待我处理",
    find: "查找",
    unread: "{{count}} 条未读",
    waiting: "{{count}} 项待处理",
  },
});

const PLACE =
  "grid flex-1 place-items-center font-medium text-2xs text-faint -outline-offset-2 aria-[current=page]:text-accent";

/** On a phone, the daily places under the thumb. */
export function BottomBar() {
  const { groups, directs } = useMyRooms();
  const rooms = [...groups, ...directs];
  const urgent = rooms.reduce((sum, room) => sum + urgentIn(room), 0);
  const unread = urgent || rooms.reduce((sum, room) => sum + room.unread, 0);
  const waiting = useNeedsMeCount();
  const inRoom = !!useMatchRoute()({ to: "/rooms/$room" });
  return (
    <>
      <button type="button" onClick={() => setDrawer(true)} className={PLACE}>
        <Face icon={Hash} name={t("rooms")}>
          {unread > 0 && <Count urgent={urgent > 0} value={unread} label={t("unread", { count: unread })} />}
        </Face>
      </button>
      <Link to="/" preload={false} aria-current={inRoom && "page"} className={PLACE}>
        <Face icon={MessageSquare} name={t("chat")} />
      </Link>
      <button type="button" onClick={() => show("switcher")} className={PLACE}>
        <Face icon={Search} name={t("find")} />
      </button>
      <Link to="/needs-me" activeOptions={{ includeSearch: false }} className={PLACE}>
        <Face icon={Inbox} name={t("needsMe")}>
          {waiting > 0 && <Count urgent value={waiting} label={t("waiting", { count: waiting })} />}
        </Face>
      </Link>
    </>
  );
}

function Face({ icon: Icon, name, children }: { icon: LucideIcon; name: string; children?: ReactNode }) {
  return (
    <span className="relative flex flex-col items-center gap-0.5">
      <Icon className="size-5" />
      {name}
      <span className="absolute -top-1 left-1/2 ml-1.5 rounded-full bg-surface">{children}</span>
    </span>
  );
}
