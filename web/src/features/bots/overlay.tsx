import { lazy, Suspense } from "react";
import type { Message } from "@/api";
import { useRoom } from "@/features/rooms";
import { useMember } from "@/features/roster";
import { useBots } from "./state";

const Mark = lazy(async () => ({ default: (await import("./UndeliveredMark")).UndeliveredMark }));

/** Under an agent's message in a DM, if a bot could not pass it on. */
export function NotDelivered({ message }: { message: Message }) {
  const direct = useRoom(message.room)?.kind === "direct";
  const byAgent = useMember(message.author).kind === "agent";
  return direct && byAgent && <Marks message={message} />;
}

function Marks({ message }: { message: Message }) {
  return useBots().data?.map((bot) => {
    const item = bot.link?.undelivered.find((each) => each.message === message.id);
    return (
      item && (
        <Suspense key={bot.id}>
          <Mark bot={bot} item={item} />
        </Suspense>
      )
    );
  });
}
