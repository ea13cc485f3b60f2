import {
  AlignLeft,
  Bell,
  Clock,
  Copy,
  Lock,
  type LucideIcon,
  MapPin,
  Pencil,
  Repeat,
  Trash2,
  Users,
} from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { type CalendarEvent, call, refresh, useAction, useVerb } from "@/api";
import { Markdown } from "@/features/markdown";
import { myHandle, useRoster } from "@/features/roster";
import { formatList } from "@/i18n/format";
import {
  Avatar,
  Badge,
  Button,
  ConfirmDialog,
  IconButton,
  Loading,
  Notice,
  RefusalNotice,
  SidePanel,
  toast,
  toastRefusal,
} from "@/ui";
import { copyOf, draftOf } from "./draft";
import { Instruction } from "./Instruction";
import { anchorAt, occurrenceOf, repeats, spanIn } from "./items";
import type { Span } from "./layout";
import { askScope, CLOSED, edit, type Scope, useGo } from "./screen";
import { rememberEvent, SCOPES } from "./state";
import { t } from "./strings";
import { isWall, myZone } from "./time";
import { reminderInWords, ruleInWords, spanInWords, zoneInWords } from "./words";

const RESPONSES = ["accepted", "tentative", "declined"] as const;
const TONES = { invited: "neutral", accepted: "ok", tentative: "warn", declined: "danger" } as const;

interface PanelProps {
  id: string;
  occurrence?: string;
  /** Whether the calendar should show an occurrence at these times, and does not. */
  lacks: (span: Span) => boolean;
  onShown: (span: Span) => void;
}

export function EventPanel({ id, occurrence, lacks, onShown }: PanelProps) {
  const { data, error, refetch } = useVerb("calendar_get", { event: id });
  const [deleting, setDeleting] = useState(false);
  const go = useGo();
  const event = error ? undefined : data;
  const which = event && repeats(event) && isWall(occurrence ?? "") ? occurrence : undefined;
  const shown = event && occurrenceOf(event, which);
  const span = event && shown && spanIn(shown.span, event.timezone, myZone());
  const gone = !!which && !!span && lacks(span);
  const arrive = useEffectEvent(() => span && event && (which || !repeats(event)) && onShown(span));
  const loaded = !!event;
  useEffect(() => void (loaded && arrive()), [loaded]);

  async function remove(scope: Scope) {
    await call("calendar_delete", { event: id, scope, occurrence: which });
    go(CLOSED, true);
    refresh("calendar_list");
    toast(t("deleted"));
  }

  const onDelete = () =>
    which
      ? askScope(SCOPES, true).then((scope) => scope && remove(scope).catch(toastRefusal))
      : setDeleting(true);

  return (
    <SidePanel
      title={t("event")}
      onClose={() => go(CLOSED)}
      actions={
        event &&
        !gone && (
          <>
            {event.may_edit && (
              <IconButton
                icon={Pencil}
                label={t("edit")}
                aria-keyshortcuts="E"
                onClick={() => edit({ draft: draftOf(event, which), event, occurrence: which })}
              />
            )}
            <IconButton
              icon={Copy}
              label={t("duplicate")}
              onClick={() => edit({ draft: copyOf(event, which) })}
            />
            {event.may_edit && (
              <IconButton icon={Trash2} label={t("delete")} aria-keyshortcuts="Delete" onClick={onDelete} />
            )}
          </>
        )
      }
    >
      <RefusalNotice error={error} onRetry={error?.temporary ? refetch : undefined} />
      {!event && !error && <Loading />}
      {event && shown && span && (
        <>
          <h3 className="wrap-anywhere font-semibold text-lg tracking-tight">{shown.title}</h3>
          {gone && <Notice tone="warn">{t("occurrenceGone")}</Notice>}
          <div className="-mt-2 flex flex-col gap-2.5 text-sm">
            <Fact icon={Clock}>
              <p>{spanInWords(span)}</p>
              {span.start !== shown.span.start && (
                <p className="text-faint text-xs">
                  {spanInWords(shown.span)} · {zoneInWords(event.timezone)}
                </p>
              )}
            </Fact>
            {event.rrule && (
              <Fact icon={Repeat}>
                {ruleInWords(event.rrule, anchorAt(event.start, event.all_day, event.timezone))}
              </Fact>
            )}
            {shown.location && (
              <Fact icon={MapPin}>
                <Markdown text={shown.location} />
              </Fact>
            )}
            {event.reminders.length > 0 && (
              <Fact icon={Bell}>{formatList(event.reminders.map(reminderInWords))}</Fact>
            )}
            {event.private && <Fact icon={Lock}>{t("privateHint")}</Fact>}
            {shown.description && (
              <Fact icon={AlignLeft}>
                <Markdown text={shown.description} />
              </Fact>
            )}
            <Attendees event={event} />
          </div>
          <Responding event={event} />
          <Instruction event={event} />
          {deleting && (
            <ConfirmDialog
              danger
              title={t("deleteTitled", { title: shown.title })}
              description={t(repeats(event) ? "deleteSeriesHint" : "deleteHint")}
              action={t("delete")}
              onConfirm={() => remove("all")}
              onClose={() => setDeleting(false)}
            />
          )}
        </>
      )}
    </SidePanel>
  );
}

function Fact({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div className="flex gap-3">
      <Icon className="mt-0.5 text-faint" />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
    </div>
  );
}

function Attendees({ event: { organizer, attendees } }: { event: CalendarEvent }) {
  const named = useRoster();
  const responses = new Map(attendees.map(({ member, response }) => [member, response]));
  return (
    <Fact icon={Users}>
      <ul aria-label={t("attendees")} className="flex flex-col gap-1.5">
        {[...new Set([organizer, ...responses.keys()])].map((handle) => {
          const response = responses.get(handle);
          return (
            <li key={handle} className="flex items-center gap-2">
              <Avatar member={named(handle)} size={20} />
              <span className="truncate">{named(handle).name}</span>
              {handle === organizer && <span className="shrink-0 text-faint text-xs">{t("organizer")}</span>}
              {response && (
                <Badge tone={TONES[response]} className="ml-auto">
                  {t(response)}
                </Badge>
              )}
            </li>
          );
        })}
      </ul>
    </Fact>
  );
}

function Responding({ event }: { event: CalendarEvent }) {
  const responding = useAction("calendar_respond", { onSuccess: rememberEvent, onError: toastRefusal });
  const mine = event.attendees.find(({ member }) => member === myHandle());
  if (!mine) return null;
  return (
    <fieldset aria-label={t("going")} className="flex items-center gap-1.5 border-t pt-4">
      <span className="flex-1 font-medium text-sm">{t("going")}</span>
      {RESPONSES.map((response) => (
        <Button
          key={response}
          size="sm"
          variant={mine.response === response ? "primary" : "secondary"}
          aria-pressed={mine.response === response}
          onClick={() => responding.mutate({ event: event.id, response })}
        >
          {t(`answer_${response}`)}
        </Button>
      ))}
    </fieldset>
  );
}
