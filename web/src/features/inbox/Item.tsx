import clsx from "clsx";
import {
  Bell,
  Check,
  CircleAlert,
  Gauge,
  GitBranch,
  Inbox,
  Moon,
  OctagonAlert,
  UserPlus,
} from "lucide-react";
import { Suspense, useLayoutEffect, useRef } from "react";
import type { InboxItem } from "@/api";
import { RefusedChange, WrittenIn } from "@/features/documents";
import { InboxDraft } from "@/features/mail/onDemand";
import { Markdown, plainText } from "@/features/markdown";
import { InboxProposal } from "@/features/memory/InboxProposal";
import { roomTitle, useRoom } from "@/features/rooms";
import { useMember } from "@/features/roster";
import { ApprovalRisk, Code, WhatRuns } from "@/features/turns";
import { formatWhen } from "@/i18n/format";
import { Avatar, Notice, Spinner } from "@/ui";
import { Prose } from "@/ui/Prose";
import { Answers } from "./Answers";
import { t } from "./strings";
import type { Cursor } from "./useCursor";
import { ELSEWHERE } from "./useKeys";
import { isSaid, reasonOf, titleOf, waitingIn } from "./words";

const FACES: Record<string, typeof Inbox> = {
  task_halted: OctagonAlert,
  task_waiting: CircleAlert,
  task_nudge: CircleAlert,
  branch_behind: GitBranch,
  push_failed: GitBranch,
  asleep: Moon,
  cap: Gauge,
  applicant: UserPlus,
  reminder: Bell,
  agenda_failed: CircleAlert,
  failed: CircleAlert,
};

interface ItemProps {
  item: InboxItem;
  cursor: Cursor;
  onTooSoon: () => void;
}

export function Item({ item, cursor, onTooSoon }: ItemProps) {
  const row = useRef<HTMLElement>(null);
  const current = cursor.current === item.id;
  const gone = cursor.gone === item.id;
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (!current || row.current?.contains(focused) || focused?.closest(ELSEWHERE)) return;
    row.current?.focus({ preventScroll: true });
    const tall = (row.current?.offsetHeight ?? 0) > innerHeight * 0.7;
    row.current?.scrollIntoView({ block: tall ? "start" : "nearest" });
  }, [current]);

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: J and K do the same
    <article
      ref={row}
      tabIndex={-1}
      aria-label={titleOf(item)}
      aria-current={current}
      data-ready={(current && !cursor.keysHeld) || undefined}
      // Not when a click begins: moving the cursor can close a gap above, and shift the button from under it.
      onFocus={({ target }) => target.matches(":focus-visible") && cursor.moveTo(item.id)}
      onClick={() => cursor.moveTo(item.id)}
      className={clsx(
        "group flex scroll-mt-8 scroll-mb-16 gap-3 rounded-lg border p-3 outline-none",
        gone ? "items-center border-dashed text-faint text-sm" : "bg-raised",
        current && "not-touch:border-accent not-touch:ring-1 not-touch:ring-accent",
        gone && "ring-0!",
      )}
    >
      {gone ? (
        <>
          <Check className="mx-1.5" />
          <span className="min-w-0 flex-1 truncate line-through">{titleOf(item)}</span>
          <span role="status">{t("gone")}</span>
        </>
      ) : (
        <>
          <Face item={item} />
          <div className="flex min-w-0 flex-1 flex-col gap-2">
            <Heading item={item} />
            {/* The answers stick within this, so they never cover the heading that they answer. */}
            <div className="flex flex-col gap-2">
              <Suspense fallback={<Spinner />}>
                <WrittenIn value={item.room}>
                  <Body item={item} />
                </WrittenIn>
                <Answers
                  item={item}
                  cursor={cursor}
                  onTooSoon={onTooSoon}
                  onBack={() => row.current?.focus()}
                />
              </Suspense>
            </div>
          </div>
        </>
      )}
    </article>
  );
}

function Face({ item: { member, kind } }: { item: InboxItem }) {
  const who = useMember(member ?? "");
  const Icon = FACES[kind] ?? Inbox;
  return (
    <span className="max-sm:hidden">
      {member ? (
        <Avatar member={who} size={28} />
      ) : (
        <span className="grid size-7 place-items-center rounded-lg bg-warn-soft text-warn">
          <Icon />
        </span>
      )}
    </span>
  );
}

function Heading({ item }: { item: InboxItem }) {
  // An item about a task or a plan names that itself.
  const room = useRoom(item.values.title ? "" : (item.room ?? ""));
  const where = waitingIn(item) ?? (room && (room.kind === "direct" ? t("direct") : roomTitle(room)));
  return (
    <div className="flex min-h-7 flex-wrap items-center gap-x-2">
      <h2 className="wrap-anywhere font-semibold">{titleOf(item)}</h2>
      {item.approval && <ApprovalRisk approval={item.approval} />}
      <p className="flex min-w-0 gap-2 text-faint text-xs max-sm:basis-full sm:ml-auto">
        <span className="truncate empty:hidden">{where}</span>
        {item.since && (
          <time dateTime={item.since} className="shrink-0">
            {formatWhen(item.since)}
          </time>
        )}
      </p>
    </div>
  );
}

function Body({ item }: { item: InboxItem }) {
  const { approval, text, values } = item;
  // Whole, so that nothing that would run is out of sight in a box of its own.
  if (approval) return <WhatRuns approval={approval} className="max-h-none!" />;
  if (item.kind === "memory") return <InboxProposal item={item} />;
  if (item.kind === "mail_draft") return <InboxDraft item={item} />;
  const reason = reasonOf(item);

  function quoted() {
    // As it is, since Markdown can hide words from the person who confirms them.
    if (["agenda_confirm", "applicant", "plan"].includes(item.kind))
      return <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>;
    if (isSaid(item)) return <Markdown text={text} />;
    if (values.branch) return <Code text={text} label={t("output")} className="max-h-40" />;
    return <p className="wrap-anywhere line-clamp-2 border-l-2 pl-2.5 text-sm">{plainText(text)}</p>;
  }

  return (
    <>
      {values.title && <p className="wrap-anywhere -mt-2 font-medium text-sm text-soft">{values.title}</p>}
      {text && text !== values.title && quoted()}
      {values.outdated && <Notice tone="warn">{t("outdated", { names: values.outdated })}</Notice>}
      {values.conflict && <RefusedChange conflict={values.conflict} />}
      {reason && !values.conflict && (
        <p className="wrap-anywhere text-sm text-soft">
          <Prose>{reason}</Prose>
        </p>
      )}
    </>
  );
}
