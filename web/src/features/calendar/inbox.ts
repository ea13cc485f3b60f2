// The calendar's items in Needs me.
import type { LinkOptions } from "@tanstack/react-router";
import type { InboxAction, InboxItem } from "@/api";
import { memberNamed } from "@/features/roster";
import { strings } from "@/i18n";
import { formatDateTime } from "@/i18n/format";
import { anchorAt } from "./items";
import { obstacleInWords } from "./obstacles";
import { dayOf } from "./time";
import { dayInWords, ruleInWords } from "./words";

const t = strings("calendarInbox", {
  en: {
    reminder: "Reminder",
    invitation: "{{name}} invites you",
    agenda_confirm: "{{name}} would like this to run in your name",
    agenda_failed: "A scheduled instruction did not run",
    attend: "Going",
    maybe: "Maybe",
    decline: "Not going",
    confirm: "Confirm",
    delete_event: "Delete it",
  },
  zh: {
    reminder: "日程提醒",
    invitation: "{{name}} 邀请你参加",
    agenda_confirm: "{{name}} 想以你的名义运行这条指令",
    agenda_failed: "一条定时指令没有运行",
    attend: "参加",
    maybe: "待定",
    decline: "不参加",
    confirm: "确认",
    delete_event: "删除",
  },
});

const KINDS = ["reminder", "invitation", "agenda_confirm", "agenda_failed"] as const;
const ANSWERS = ["attend", "maybe", "decline", "confirm", "delete_event"] as const;

export function calendarTitleOf({ kind, member }: InboxItem): string | undefined {
  const known = KINDS.find((each) => each === kind);
  return known && t(known, { name: memberNamed(member ?? "").name });
}

/** When it is and how it repeats, or why it did not run. */
export function calendarReasonOf({ code, reason, values }: InboxItem): string {
  const { start, all_day, rrule, timezone = "UTC" } = values;
  if (!start) return obstacleInWords(code, reason);
  const when = all_day ? dayInWords(dayOf(start)) : formatDateTime(start);
  return rrule ? `${when} · ${ruleInWords(rrule, anchorAt(start, !!all_day, timezone))}` : when;
}

export function calendarLabelOf({ name, verb }: InboxAction): string | undefined {
  const known = verb.startsWith("calendar_") ? ANSWERS.find((each) => each === name) : undefined;
  return known && t(known);
}

export const calendarPlaceOf = ({ kind, values: { event, occurrence, rrule } }: InboxItem): LinkOptions => ({
  to: "/calendar",
  search: { event, occurrence: rrule && kind !== "agenda_confirm" ? occurrence : undefined },
});
