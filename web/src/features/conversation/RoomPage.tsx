import { Link, Navigate, useParams, useSearch } from "@tanstack/react-router";
import { Hash, Lock } from "lucide-react";
import { useEffect } from "react";
import type { RoomView } from "@/api";
import { roomTitle, startNewRoom, useRoom, useRooms } from "@/features/rooms";
import { myKey } from "@/features/roster";
import { Workbench } from "@/features/workbench";
import { readStored, writeStored } from "@/lib/stored";
import { useTitle } from "@/lib/title";
import { Button, buttonClass, EmptyState, Page } from "@/ui";
import { RoomConversation } from "./RoomConversation";
import { RoomHeader } from "./RoomHeader";
import { t } from "./strings";

const LAST_ROOM = "lastRoom";

export function RoomPage() {
  const room = useRoom(useParams({ strict: false }).room ?? "");
  if (room) return <OpenRoom key={room.id} room={room} />;
  return (
    <Page title={t("room")}>
      <EmptyState icon={Lock} title={t("noRoom")} hint={t("noRoomHint")}>
        <BrowseLink />
      </EmptyState>
    </Page>
  );
}

function OpenRoom({ room }: { room: RoomView }) {
  const { workbench } = useSearch({ strict: false });
  useTitle(roomTitle(room));
  useEffect(() => void writeStored(myKey(LAST_ROOM), room.id), [room.id]);
  return (
    <>
      <RoomHeader room={room} />
      {workbench ? <Workbench room={room.id} /> : <RoomConversation room={room} />}
    </>
  );
}

/** Goes on to the room that was open last. */
export function HomePage() {
  const mine = useRooms().filter(({ joined, archived }) => joined && !archived);
  const room = mine.find(({ id }) => id === readStored(myKey(LAST_ROOM))) ?? mine[0];
  if (room) return <Navigate to="/rooms/$room" params={{ room: room.id }} replace />;
  return (
    <Page title={t("home")}>
      <EmptyState icon={Hash} title={t("noRooms")} hint={t("noRoomsHint")}>
        <BrowseLink />
        <Button variant="primary" onClick={startNewRoom}>
          {t("newRoom")}
        </Button>
      </EmptyState>
    </Page>
  );
}

function BrowseLink() {
  return (
    <Link to="/rooms" className={buttonClass()}>
      {t("browse")}
    </Link>
  );
}
