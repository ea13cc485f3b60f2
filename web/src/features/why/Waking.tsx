import { Link } from "@tanstack/react-router";
import { BellRing } from "lucide-react";
import { type Turn, useVerb } from "@/api";
import { useRoster } from "@/features/roster";
import { causeInWords } from "@/features/turns";
import { t } from "./strings";

/** Why a turn's agent woke, with a way to the message that began it all. */
export function Waking({ turn, onLeave }: { turn: Turn; onLeave?: () => void }) {
  const named = useRoster();
  // A request that began in a room that I cannot read is refused, and then there is nothing to say.
  const request = useVerb("request_get", { request: turn.request }).data;
  const receipt = request?.receipts.find(({ agent }) => agent === turn.agent);
  if (!request?.seq || !receipt) return null;
  const reason = receipt.cause === "triage" && request.triage?.reason;
  return (
    <p className="wrap-anywhere flex gap-2 text-sm text-soft">
      <BellRing className="mt-0.5 text-faint" />
      <span>
        {t("woke", { name: named(turn.agent).name, cause: causeInWords(receipt, turn.room) })}
        {reason && ` · ${reason}`}
        <Link
          to="/rooms/$room"
          params={{ room: request.room }}
          search={{ thread: request.thread ?? undefined, at: request.seq }}
          onClick={onLeave}
          className="link reach block w-fit"
        >
          {t("requestOf", { name: named(request.asker).name })}
        </Link>
      </span>
    </p>
  );
}
