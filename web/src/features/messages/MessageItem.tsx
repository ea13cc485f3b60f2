import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { Pin } from "lucide-react";
import { type KeyboardEvent, memo, type PointerEvent, Suspense, useState } from "react";
import { call, type Message } from "@/api";
import { NotDelivered } from "@/features/bots/overlay";
import { receive } from "@/features/history";
import { plainText } from "@/features/markdown";
import { Remembered, selectedIn, startRemembering } from "@/features/memory/overlay";
import { mentionsMe } from "@/features/rooms";
import { memberNamed, myHandle, useMember } from "@/features/roster";
import { useCreateFromMessage } from "@/features/tasks/overlay";
import { Receipts, WhyDialog } from "@/features/turns";
import { formatDateTime, formatTime } from "@/i18n/format";
import { isTouchScreen } from "@/lib/keys";
import type { Lane } from "@/lib/lane";
import { useOpenPanel } from "@/lib/panels";
import { ConfirmDialog } from "@/ui";
import { Actions, type Overlay } from "./Actions";
import { Body } from "./Body";
import { cardOf } from "./cards";
import { Editor } from "./Editor";
import { mayEdit, setEdit, useEdit } from "./editing";
import { Hints, ThreadSummary } from "./Footnotes";
import { MessageFrame } from "./MessageFrame";
import { Reactions } from "./Reactions";
import { t } from "./strings";

interface MessageItemProps {
  lane: Lane;
  message: Message;
  continued?: boolean;
  /** A link led here. */
  singledOut?: boolean;
}

export const MessageItem = memo(function MessageItem({
  lane,
  message,
  continued,
  singledOut,
}: MessageItemProps) {
  const { name } = useMember(message.author);
  const openPanel = useOpenPanel();
  const createTask = useCreateFromMessage();
  const edit = useEdit(lane, message);
  const [hovered, setHovered] = useState(false);
  const [focused, setFocused] = useState(false);
  const [overlay, setOverlay] = useState<Overlay>(null);
  const [barTop, setBarTop] = useState<number>();
  const editing = edit !== undefined && !message.deleted;
  const active = (hovered || focused || overlay !== null) && !editing && !message.deleted;
  const Card = cardOf(message);
  const forMe = message.author !== myHandle() && mentionsMe(message, myHandle());

  function onKeyDown(event: KeyboardEvent) {
    if (!focused || event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if (event.key === "r") setOverlay("emoji");
    else if (event.key === "t" && !lane.thread) openPanel({ thread: message.id });
    else if (event.key === "e" && mayEdit(message)) setEdit(lane, message, message.text);
    else if (event.key === "C" && !message.deleted && !message.notice) createTask(message);
    else if (event.key === "m" && message.text && !message.notice)
      startRemembering(message, selectedIn(event.currentTarget));
    else if (event.key === "w") setOverlay("why");
    else if (event.key === "Enter") setOverlay("menu");
    else return;
    event.preventDefault();
  }

  return (
    <article
      aria-label={`${name}, ${formatTime(message.created_at)}`}
      aria-current={singledOut || undefined}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onPointerUp={(event) => isOnText(event) && setBarTop(besideFinger(event))}
      onPointerMove={({ pointerType }) => setHovered(pointerType !== "touch")}
      onPointerLeave={() => setHovered(false)}
      // A tap or the keyboard calls up the actions. A mouse does so by hovering alone.
      onFocus={({ target, currentTarget }) =>
        setFocused(isTouchScreen() ? focused || target === currentTarget : target.matches(":focus-visible"))
      }
      onBlur={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget) || setFocused(false)
      }
      className={clsx(
        "relative -outline-offset-2",
        singledOut ? "bg-accent-soft/70" : forMe ? "bg-warn-soft/45" : active && "bg-hover",
        forMe && "shadow-[inset_2px_0_var(--color-chart-2)]",
      )}
    >
      <MessageFrame
        author={message.author}
        continued={continued}
        aside={(!continued || active) && <Stamp message={message} brief={continued} />}
      >
        {message.deleted ? (
          <p className="text-faint italic">{t("deleted")}</p>
        ) : editing ? (
          <Editor lane={lane} message={message} text={edit} onEmptied={() => setOverlay("delete")} />
        ) : Card ? (
          <Suspense fallback={<Body {...message} />}>
            <Card message={message} />
          </Suspense>
        ) : (
          <Body {...message} />
        )}
        {!message.deleted && <Remembered message={message} />}
        <Reactions message={message} />
        <Hints message={message} />
        <NotDelivered message={message} />
        <Receipts message={message} />
        {!lane.thread && message.replies > 0 && <ThreadSummary message={message} />}
      </MessageFrame>
      {active && (
        <Actions lane={lane} message={message} top={barTop} overlay={overlay} setOverlay={setOverlay} />
      )}
      {overlay === "why" && <WhyDialog message={message} onClose={() => setOverlay(null)} />}
      {overlay === "delete" && (
        <ConfirmDialog
          title={t("deleteTitle")}
          description={t("deleteHint")}
          action={t("delete")}
          danger
          onConfirm={() => call("chat_delete", { message: message.id }).then(receive)}
          onClose={() => setOverlay(null)}
        >
          <p className="wrap-anywhere line-clamp-4 border-line-strong border-l-3 pl-3 text-soft">
            {plainText(message.text) || message.attachments.map((file) => file.name).join(", ")}
          </p>
        </ConfirmDialog>
      )}
    </article>
  );
});

const isOnText = ({ pointerType, target, currentTarget }: PointerEvent) =>
  pointerType === "touch" &&
  currentTarget.contains(target as Node) &&
  !(target as Element).closest("button, a");

const ABOVE_FINGER_PX = 76;
const BELOW_FINGER_PX = 24;

/** A long message's own top may be out of sight, and out of a thumb's reach. */
function besideFinger({ currentTarget: message, clientY }: PointerEvent): number {
  const room = clientY - (message.closest("section")?.getBoundingClientRect().top ?? 0);
  const within = clientY - message.getBoundingClientRect().top;
  return room > ABOVE_FINGER_PX ? within - ABOVE_FINGER_PX : within + BELOW_FINGER_PX;
}

function Stamp({ message, brief }: { message: Message; brief?: boolean }) {
  const { room, seq, thread, created_at, pinned_by, via } = message;
  return (
    <>
      {via && !brief && <span className="max-w-36 truncate md:max-w-64">{t("via", { name: via })}</span>}
      <Link
        to="/rooms/$room"
        params={{ room }}
        search={{ at: seq, thread: thread ?? undefined }}
        preload={false}
        tabIndex={-1}
        title={formatDateTime(created_at)}
        className="touch:-my-2 touch:py-2 hover:underline"
      >
        <time dateTime={created_at}>
          {brief ? formatTime(created_at).replace(/\s\D+$/, "") : formatTime(created_at)}
        </time>
      </Link>
      {pinned_by && (
        <span className="flex items-center gap-1 text-warn">
          <Pin className="size-3" />
          {t("pinnedBy", { name: memberNamed(pinned_by).name })}
        </span>
      )}
    </>
  );
}
