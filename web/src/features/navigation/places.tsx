import { useNavigate } from "@tanstack/react-router";
import { partnerIn, RoomIcon, roomTitle, urgentIn, useOpenDirect, useRooms } from "@/features/rooms";
import { MemberLine, useMembers } from "@/features/roster";
import { useMyRooms } from "./myRooms";
import { Unread } from "./Sidebar";
import type { Entry } from "./Switcher";

export function usePlaces(): Record<"rooms" | "members", Entry[]> {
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
      id: room.id === current ? undefined : room.id,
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
        id: direct && direct.id === current ? undefined : `@${member.handle}`,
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
