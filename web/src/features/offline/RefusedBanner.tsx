import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { discard, type Outgoing, useOutbox, whyRefused } from "@/features/history";
import { roomTitle, useOpenRoom, useRoom } from "@/features/rooms";
import { usePanels } from "@/lib/panels";
import { Button, buttonClass, copyText, Dialog, Notice } from "@/ui";
import { Banner } from "@/ui/Banner";
import { t } from "./strings";

/** Tells of refused messages that are out of sight: their room may be one that can no longer be opened. */
export function RefusedBanner() {
  const [open, setOpen] = useState(false);
  const room = useOpenRoom()?.id;
  const { thread = null } = usePanels();
  const elsewhere = useOutbox().filter(
    (each) => each.refusal && (each.room !== room || each.thread !== thread),
  );
  if (elsewhere.length === 0) return null;
  return (
    <>
      <Banner tone="danger" action={t("show")} onAction={() => setOpen(true)}>
        {t("refused", { count: elsewhere.length })}
      </Banner>
      {open && (
        <Dialog title={t("notSent")} onClose={() => setOpen(false)}>
          {elsewhere.map((outgoing) => (
            <Refused key={outgoing.nonce} outgoing={outgoing} onLeave={() => setOpen(false)} />
          ))}
        </Dialog>
      )}
    </>
  );
}

function Refused({ outgoing, onLeave }: { outgoing: Outgoing; onLeave: () => void }) {
  const { text, attachments, thread, nonce } = outgoing;
  const room = useRoom(outgoing.room);
  return (
    <div className="flex flex-col gap-2">
      <p className="wrap-anywhere whitespace-pre-wrap border-line-strong border-l-3 pl-3">
        {[text, ...attachments.map(({ name }) => name)].filter(Boolean).join("\n")}
      </p>
      <Notice tone="danger">{whyRefused(outgoing)}</Notice>
      <div className="flex flex-wrap gap-1.5">
        {room && (
          <Link
            to="/rooms/$room"
            params={{ room: room.id }}
            search={{ thread: thread ?? undefined }}
            onClick={onLeave}
            className={`${buttonClass({ size: "sm" })} max-w-full`}
          >
            <span className="truncate">{t("goTo", { room: roomTitle(room) })}</span>
          </Link>
        )}
        <Button size="sm" onClick={() => copyText(text)}>
          {t("copyText")}
        </Button>
        <Button size="sm" onClick={() => discard(nonce)}>
          {t("discard")}
        </Button>
      </div>
    </div>
  );
}
