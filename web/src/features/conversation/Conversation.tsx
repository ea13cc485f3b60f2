import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { onEvent, type RoomView } from "@/api";
import { useOffline } from "@/api/connection";
import { Composer, DropZone } from "@/features/composer";
import { rowsOf, useOutbox, useStretch } from "@/features/history";
import { mayEdit, setEdit } from "@/features/messages";
import { memberNamed, myHandle } from "@/features/roster";
import { type Lane, laneKey } from "@/lib/lane";
import { useRevisits } from "@/lib/visits";
import { Loading, Notice, RefusalNotice } from "@/ui";
import { Closed, isOpen } from "./Closed";
import { useCues } from "./cues";
import { type ListControls, MessageList } from "./MessageList";
import { RowView } from "./RowView";
import { t } from "./strings";
import { useArrival } from "./useArrival";

interface ConversationProps {
  room: RoomView;
  /** The same object for as long as this is mounted. */
  lane: Lane;
  label: string;
  intro: ReactNode;
  /** The `seq` that the address points at. */
  linked?: number;
  /** The `seq` after which messages are new. */
  newAfter?: number;
  /** False where the conversation is not the main thing on the page. */
  takesFocus?: boolean;
  /** The composer is somewhere else: in a panel of its own, perhaps in another window. */
  apart?: boolean;
  /** Shown just above the composer. */
  children?: ReactNode;
  onSeen: (seq: number) => void;
  onSent?: () => void;
}

/** A lane's messages with its composer below. */
export function Conversation({
  room,
  lane,
  label,
  intro,
  linked,
  newAfter,
  takesFocus = true,
  apart,
  children,
  onSeen,
  onSent,
}: ConversationProps) {
  const navigate = useNavigate();
  const list = useRef<ListControls>(null);
  const stretch = useStretch(lane);
  const outbox = useOutbox();
  const offline = useOffline();
  const { start, number, ready, error, go } = useArrival(
    lane,
    linked
      ? { at: "link", seq: linked }
      : newAfter === undefined
        ? { at: "end" }
        : { at: "new", seq: newAfter + 1 },
  );

  // Following the same link twice goes there twice.
  const visit = `${linked} ${useRevisits()}`;
  const handledVisit = useRef(visit);
  useEffect(() => {
    const isNew = handledVisit.current !== visit;
    handledVisit.current = visit;
    if (linked && isNew) go({ at: "link", seq: linked });
  }, [linked, visit, go]);

  const shown = ready ? stretch : undefined;
  const rows = useMemo(() => {
    const unsent = outbox.filter((each) => laneKey(each) === laneKey(lane));
    return rowsOf(shown ?? NOTHING, unsent, myHandle(), newAfter);
  }, [shown, outbox, lane, newAfter]);

  function toLatest() {
    // Or a reload would lead back into history.
    if (linked) navigate({ to: ".", search: (old) => ({ ...old, at: undefined }), replace: true });
    if (shown?.newer) go({ at: "end" });
    else list.current?.toEnd();
  }

  function editLast() {
    const mine = shown?.messages.findLast(mayEdit);
    if (!mine) return;
    setEdit(lane, mine, mine.text);
    list.current?.reveal(mine.id);
    if (apart) window.focus();
  }

  function sent() {
    toLatest();
    onSent?.();
  }

  useCues(lane, (cue) => apart && (cue === "sent" ? sent() : editLast()));

  const open = isOpen(room);
  return (
    <DropZone lane={lane} disabled={!open}>
      {shown ? (
        <MessageList
          key={number}
          ref={list}
          {...{ lane, rows, start, intro, onSeen }}
          stretch={shown}
          onLatest={toLatest}
        />
      ) : error || offline ? (
        <div className="flex min-h-0 flex-1 flex-col overflow-y-auto pb-3">
          {offline ? (
            <Notice className="m-4 mb-auto">{t("notKept")}</Notice>
          ) : (
            <RefusalNotice error={error} onRetry={() => go(start)} className="m-4 mb-auto" />
          )}
          {rows.map((row) => row.kind === "outgoing" && <RowView key={row.key} lane={lane} row={row} />)}
        </div>
      ) : (
        <Loading />
      )}
      <Announcer lane={lane} />
      {children}
      {apart ? null : open ? (
        <Composer lane={lane} label={label} takesFocus={takesFocus} onEditLast={editLast} onSent={sent} />
      ) : (
        <Closed room={room} />
      )}
    </DropZone>
  );
}

const NOTHING = { messages: [], root: null, older: false, newer: false };

/** The list itself cannot be a live region: it would read out every row that scrolling mounts. */
function Announcer({ lane }: { lane: Lane }) {
  const [last, setLast] = useState<{ id: string; author: string }>();
  useEffect(
    () =>
      onEvent("message.posted", (message) => {
        if (laneKey(message) === laneKey(lane) && message.author !== myHandle()) setLast(message);
      }),
    [lane],
  );
  return (
    <div aria-live="polite" className="sr-only">
      {last && <p key={last.id}>{t("newMessageFrom", { name: memberNamed(last.author).name })}</p>}
    </div>
  );
}
