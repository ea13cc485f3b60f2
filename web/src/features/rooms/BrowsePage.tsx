import { Link } from "@tanstack/react-router";
import { Check, Hash, Plus } from "lucide-react";
import { useState } from "react";
import { type RoomView, useAction } from "@/api";
import { matching } from "@/lib/matching";
import { Badge, Button, EmptyState, Input, Page, toastRefusal } from "@/ui";
import { startNewRoom } from "./dialogs";
import { RoomIcon } from "./RoomIcon";
import { byTitle, useEnterRoom, useRooms } from "./rooms";
import { t } from "./strings";

export function BrowsePage() {
  const [query, setQuery] = useState("");
  const groups = useRooms()
    .filter((room) => room.kind === "group")
    .sort((a, b) => Number(a.archived) - Number(b.archived) || byTitle(a, b));
  const found = matching(groups, query.trim().replace(/^[#＃]/, ""), ({ name, topic }) => [name, topic]);
  const create = (
    <Button variant="primary" size="sm" icon={Plus} onClick={startNewRoom}>
      {t("newRoom")}
    </Button>
  );
  return (
    <Page title={t("browse")} actions={create}>
      <Input
        type="search"
        aria-label={t("findRoom")}
        placeholder={t("findRoom")}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      {found.length === 0 ? (
        <EmptyState icon={Hash} title={t("noRooms")} hint={t("noRoomsHint")} />
      ) : (
        <ul className="-mt-2 divide-y overflow-hidden rounded-lg border">
          {found.map((room) => (
            <Listed key={room.id} room={room} />
          ))}
        </ul>
      )}
    </Page>
  );
}

function Listed({ room }: { room: RoomView }) {
  const joining = useAction("room_join", { onSuccess: useEnterRoom(), onError: toastRefusal });
  return (
    <li className="relative flex items-center gap-3 px-3 py-2.5 hover:bg-hover">
      <RoomIcon room={room} />
      <div className="min-w-0 flex-1">
        <Link
          to="/rooms/$room"
          params={{ room: room.id }}
          className="block truncate font-medium after:absolute after:inset-0"
        >
          {room.name}
        </Link>
        <p className="truncate text-faint text-sm">
          {t("memberCount", { count: room.members.length })}
          {room.topic && ` · ${room.topic}`}
        </p>
      </div>
      {room.archived ? (
        <Badge>{t("archived")}</Badge>
      ) : room.joined ? (
        <span className="flex items-center gap-1 text-faint text-sm">
          <Check />
          {t("joined")}
        </span>
      ) : (
        <Button
          size="sm"
          className="relative"
          busy={joining.isPending}
          onClick={() => joining.mutate({ room: room.id })}
        >
          {t("join")}
        </Button>
      )}
    </li>
  );
}
