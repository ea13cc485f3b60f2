import { Link, type LinkOptions, useNavigate } from "@tanstack/react-router";
import clsx from "clsx";
import { type MouseEvent, useState } from "react";
import type { InboxAction, InboxItem } from "@/api";
import { calendarPlaceOf } from "@/features/calendar/inbox";
import { toDocument } from "@/features/documents/address";
import { EditDraft } from "@/features/mail/onDemand";
import { EditFirst } from "@/features/memory/InboxProposal";
import { memberNamed, myHandle } from "@/features/roster";
import { isTouchScreen } from "@/lib/keys";
import { Button, buttonClass, toast, toastRefusal } from "@/ui";
import { Reply } from "./Reply";
import { answer } from "./state";
import { t } from "./strings";
import type { Cursor } from "./useCursor";
import { useUnseen } from "./useUnseen";
import { keyOf, labelOf } from "./words";

const hasDiff = ({ kind, code, values }: InboxItem) =>
  kind === "delivery" && !!values.commit && code !== "no_change";

function placeOf(item: InboxItem): LinkOptions | undefined {
  const { kind, values, member, room, thread, seq } = item;
  if (kind === "memory" && !room) return { to: "/memory", search: { entry: values.memory } };
  if (values.event) return calendarPlaceOf(item);
  if (kind === "plan") return { to: "/plans/$plan", params: { plan: values.plan ?? "" } };
  if (kind === "document_conflict")
    return toDocument(values.document ?? "", { view: "conflicts", conflict: values.conflict });
  if (values.branch) return { to: "/projects", search: { project: values.project } };
  if (values.task && ["delivery", "task_halted", "task_waiting", "task_nudge"].includes(kind))
    return {
      to: "/tasks/$task",
      params: { task: values.task },
      search: hasDiff(item) ? { view: "changes" } : {},
    };
  if (member && kind === "mail_over_budget")
    return { to: "/mail", search: { agent: member, folder: "set_aside" } };
  if (member && ["imap_failing", "mail_skipped"].includes(kind))
    return { to: "/mail", search: { settings: member } };
  if (kind === "applicant") return { to: "/admin", search: { tab: "signUp" } };
  if (kind === "cap") return { to: "/settings", search: { tab: "budgets" } };
  if (kind === "pod_stuck") return { to: "/computers" };
  if (kind === "asleep" && (!room || values.owner === myHandle())) return { to: "/computers" };
  if (member && (!room || kind === "computer_revoked")) return { to: "/agents", search: { member } };
  if (!room) return undefined;
  return {
    to: "/rooms/$room",
    params: { room },
    search: { thread: thread ?? undefined, at: seq ?? undefined },
  };
}

interface AnswersProps {
  item: InboxItem;
  cursor: Cursor;
  onTooSoon: () => void;
  /** Takes the focus back from a reply that was given up. */
  onBack: () => void;
}

export function Answers({ item, cursor, onTooSoon, onBack }: AnswersProps) {
  const [sending, setSending] = useState<string>();
  const [reply, setReply] = useState<InboxAction>();
  const place = placeOf(item);
  const navigate = useNavigate();
  const isUnseen = useUnseen(item);
  const inFront = cursor.current === item.id || isTouchScreen();
  const leads = (index: number) => inFront && index === 0 && item.actions.length > 1;

  async function send(action: InboxAction) {
    setSending(action.name);
    cursor.answered.add(item.id);
    // That only asks the computer to look again, and the item stays if nothing has changed.
    const settles = action.verb !== "merge_retry";
    await answer(settles ? [item.id] : [], action).then(
      () => settles || toast(t("tryingAgain")),
      (error) => {
        cursor.answered.delete(item.id);
        if (error.reason === "overlap" && place) navigate(place);
        else toastRefusal(error);
      },
    );
    setSending(undefined);
  }

  function press(action: InboxAction, { detail: clicks }: MouseEvent) {
    if (sending) return;
    if (clicks > 1 || (clicks === 1 && cursor.clicksHeld)) onTooSoon();
    else if (action.name === "reply" || action.name === "return") setReply(action);
    else send(action);
  }

  if (reply && item.room && item.member) {
    const returning = reply.name === "return";
    const { name } = memberNamed(item.member);
    return (
      <Reply
        room={item.room}
        label={returning ? t("whatToChange", { name }) : t("replyTo", { name })}
        action={t(returning ? "return" : "send")}
        // A mention tells whoever asked. A task's worker hears without one.
        start={returning || item.kind === "task_question" ? "" : `@${item.member} `}
        busy={!!sending}
        onSend={(text) => send({ ...reply, args: { ...reply.args, [returning ? "reason" : "text"]: text } })}
        onCancel={() => {
          setReply(undefined);
          onBack();
        }}
      />
    );
  }
  return (
    <div
      className={clsx(
        "mt-0.5 flex flex-wrap items-center gap-2 touch:*:min-h-11 max-sm:*:grow",
        // They stay under the thumb while a long item scrolls. What would run must be scrolled past first.
        !item.approval && "touch:sticky touch:bottom-0 touch:-my-2 touch:bg-raised touch:py-2",
      )}
    >
      {item.actions.map((action, index) => (
        <Button
          key={action.name}
          size="sm"
          variant={leads(index) ? "primary" : "secondary"}
          busy={sending === action.name}
          disabled={isUnseen(action)}
          aria-disabled={cursor.clicksHeld || !!sending}
          aria-keyshortcuts={keyOf(action)}
          onClick={(event) => press(action, event)}
          className={clsx(
            "h-auto! min-h-7 touch:min-h-11 max-w-full py-0.5",
            leads(index) && "border border-accent",
            action.name === "always" && "max-sm:order-last",
          )}
        >
          {labelOf(action)}
          {action.name === "always" && (
            <code className="wrap-anywhere min-w-0 whitespace-normal text-left font-mono font-normal text-soft text-xs">
              {item.approval?.kind}
            </code>
          )}
          <Key>{keyOf(action)}</Key>
        </Button>
      ))}
      {item.kind === "memory" && <EditFirst memory={item.values.memory ?? ""} />}
      {item.kind === "mail_draft" && <EditDraft item={item} />}
      {place && (
        <Link {...place} aria-keyshortcuts="Enter" className={buttonClass({ size: "sm", variant: "ghost" })}>
          {t(hasDiff(item) ? "openDiff" : "open")}
          <Key>Enter</Key>
        </Link>
      )}
    </div>
  );
}

/** Lit only where pressing it would work. */
function Key({ children }: { children?: string }) {
  if (!children) return null;
  return (
    <kbd
      aria-hidden
      data-key={children.replace("Shift+", "⇧").replace("Enter", "↵")}
      className="-mr-1 touch:hidden min-w-4 shrink-0 rounded bg-current/12 px-1 font-sans text-2xs opacity-35 transition-opacity before:content-[attr(data-key)] group-data-ready:opacity-100"
    />
  );
}
