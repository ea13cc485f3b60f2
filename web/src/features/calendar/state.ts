import { keepPreviousData } from "@tanstack/react-query";
import { useMemo } from "react";
import { type CalendarEvent, call, onEvent, patch, refresh, refreshSoon, useVerb } from "@/api";
import { toast, toastRefusal } from "@/ui";
import { type Item, ofOccurrence, ofTask, spanIn } from "./items";
import type { Span } from "./layout";
import { askScope, type Scope, useScreen } from "./screen";
import { t } from "./strings";
import { addDays, type Day, instantOf, myZone } from "./time";
import { spanInWords } from "./words";

export const SCOPES: Scope[] = ["this", "following", "all"];

onEvent("calendar.changed", () => {
  for (const verb of ["calendar_list", "calendar_get", "calendar_runs"] as const) refreshSoon(verb);
});
onEvent("task.updated", () => refreshSoon("calendar_list"));
onEvent("room.left", () => refreshSoon("calendar_list"));
onEvent("request.updated", ({ id }) =>
  patch("calendar_runs", (old) => {
    if (old.runs.some(({ request }) => request === id)) refreshSoon("calendar_runs");
    return old;
  }),
);

export function useItems(first: Day, last: Day, member?: string) {
  // A day more on each side, because an all-day event keeps its dates in every zone.
  const [from, to] = [instantOf(addDays(first, -1), myZone()), instantOf(addDays(last, 2), myZone())];
  const listing = useVerb("calendar_list", { from, to, member }, { placeholderData: keepPreviousData });
  const moves = useScreen(({ moves }) => moves);
  const { data } = listing;
  const items = useMemo(
    () =>
      [...(data?.occurrences.map(ofOccurrence) ?? []), ...(data?.tasks.map(ofTask) ?? [])].map(
        (item): Item => ({ ...item, ...moves[item.key] }),
      ),
    [data, moves],
  );
  return { items, listing };
}

/** Shows at once what a verb has answered, whether or not its event has come yet. */
export function rememberEvent(event: CalendarEvent) {
  patch("calendar_get", (old) => (old.id === event.id && old.version <= event.version ? event : old));
  return refresh("calendar_list");
}

function showMove(key: string, span?: Span) {
  useScreen.setState(({ moves: { [key]: _, ...others } }) => ({
    moves: span ? { ...others, [key]: span } : others,
    seeking: key,
  }));
}

/** Shown at once, and put back if it is refused. */
export async function reschedule(item: Item, span: Span) {
  if (!item.occurrence) return;
  const { event, recurring, occurrence, timezone, version } = item.occurrence;
  const changesKind = span.allDay !== item.allDay;

  async function send(to: Span, scope: Scope, version: number) {
    const { start, end, allDay } = spanIn(to, myZone(), timezone);
    const which = { event, scope, version, ...(recurring && { occurrence }) };
    const saved = await call("calendar_update", {
      ...which,
      start,
      end,
      ...(changesKind && { all_day: allDay }),
    });
    await rememberEvent(saved);
    return saved;
  }

  showMove(item.key, span);
  try {
    const scope = recurring ? await askScope(SCOPES.slice(changesKind ? 1 : 0)) : "all";
    if (!scope) return;
    const saved = await send(span, scope, version);
    const undo = { label: t("undo"), run: () => send(item, scope, saved.version).catch(toastRefusal) };
    toast(t("moved", { when: spanInWords(span) }), !recurring || scope === "this" ? undo : undefined);
  } catch (error) {
    toastRefusal(error);
  } finally {
    showMove(item.key);
  }
}
