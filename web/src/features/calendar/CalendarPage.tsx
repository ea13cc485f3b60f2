import clsx from "clsx";
import { Bot, CalendarDays, CalendarSync, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { myKey } from "@/features/roster";
import { useIntent } from "@/lib/intents";
import { useNarrow } from "@/lib/media";
import { usePanels } from "@/lib/panels";
import { readStored, writeStored } from "@/lib/stored";
import { useTitle } from "@/lib/title";
import { Button, EmptyState, IconButton, Loading, Notice, RefusalNotice, TopBar } from "@/ui";
import { Agenda } from "./Agenda";
import { VIEWS, type View } from "./address";
import { newDraft } from "./draft";
import { Editor } from "./Editor";
import { EventPanel } from "./EventPanel";
import { spanAt, stretched } from "./gestures";
import { Hours } from "./Hours";
import { useAgents } from "./InstructionFields";
import { anchorAt } from "./items";
import { type Span, touches } from "./layout";
import { Month } from "./Month";
import { daysShown, turned } from "./period";
import { every, WORKDAYS, writeRule } from "./recurrence";
import { ScopeDialog } from "./ScopeDialog";
import { CLOSED, clearScreen, edit, useAddress, useGo, useNow, useScreen } from "./screen";
import { useItems } from "./state";
import { t } from "./strings";
import { MemberFilter, Toolbar } from "./Toolbar";
import { TransferDialog } from "./TransferDialog";
import { addDays, addMinutes, dayOf, isDay, myZone, type Wall, weekdayOf } from "./time";
import { useKeys } from "./useKeys";
import { firstWeekday, spanInWords } from "./words";

/** That of the address, or else the last one used. A phone has room for a day of a week. */
function useView(): View {
  const key = myKey("calendar");
  const view = useAddress().view ?? VIEWS.find((each) => each === readStored(key)) ?? "week";
  useEffect(() => void writeStored(key, view), [key, view]);
  return useNarrow() && view === "week" ? "day" : view;
}

/** Every weekday at 9, from the next one. */
function routineAfter(now: Wall, agent?: string) {
  let day = dayOf(addMinutes(now, 15 * 60));
  while (!WORKDAYS.includes(weekdayOf(day))) day = addDays(day, 1);
  const span = stretched(spanAt({ at: `${day}T09:00`, wholeDay: false }), -30);
  const anchor = anchorAt(span.start, false, myZone());
  const text = writeRule(every("WEEKLY", day, { weekdays: WORKDAYS }), anchor);
  return newDraft(span, { wakes: true, attendees: agent ? [agent] : [], rule: { text, anchor } });
}

/** A panel's button, by the key that it names. */
const press = (key: string) => () =>
  document.querySelector<HTMLElement>(`aside [aria-keyshortcuts=${key}]`)?.click();

export function CalendarPage() {
  useTitle(t("calendar"));
  const address = useAddress();
  const { member, turn } = usePanels();
  const go = useGo();
  const now = useNow();
  const today = dayOf(now);
  const view = useView();
  const narrow = useNarrow();
  const date = address.date && isDay(address.date) ? address.date : today;
  const days = daysShown(view, date, firstWeekday());
  const week = daysShown("week", date, firstWeekday());
  const fetched = view === "day" ? week : days;
  const { items, listing } = useItems(fetched[0] ?? date, fetched.at(-1) ?? date, address.who);
  const settled = listing.isSuccess && !listing.isFetching && !listing.data.more;
  const agents = useAgents();
  const editing = useScreen(({ editing }) => editing);
  const question = useScreen(({ question }) => question);
  const [transferring, setTransferring] = useState(false);
  const opened = member || turn ? undefined : address.event;
  useEffect(() => clearScreen, []);

  const inSight = (span: Span) => days.some((day) => touches(span, day));
  const reveal = (span: Span) => inSight(span) || go({ date: dayOf(span.start) }, true);
  const turnBy = (by: number) => () => go({ date: turned(view, date, by) });
  const isOpened = (item: (typeof items)[number]) =>
    item.occurrence?.event === opened && item.occurrence?.occurrence.startsWith(address.occurrence ?? "");

  function onNew() {
    const at = date === today ? addMinutes(`${now.slice(0, 14)}00`, 60) : `${date}T09:00`;
    const attendees = address.who ? [address.who] : [];
    edit({ draft: newDraft(spanAt({ at, wholeDay: false }), { attendees }) });
  }

  function onSchedule() {
    const agent = agents.find(({ handle }) => handle === address.who) ?? agents[0];
    edit({ draft: routineAfter(now, agent?.handle) });
  }

  useIntent("newEvent", onNew);
  useIntent("schedule", onSchedule);
  useIntent("transferCalendar", () => setTransferring(true));
  useKeys(view, items, {
    ...Object.fromEntries(VIEWS.map((view) => [view[0], () => go({ view })])),
    t: () => go({ date: undefined }),
    j: turnBy(1),
    k: turnBy(-1),
    arrowright: turnBy(1),
    arrowleft: turnBy(-1),
    c: onNew,
    ...(opened && { escape: () => go(CLOSED) }),
    e: press("E"),
    delete: press("Delete"),
    backspace: press("Delete"),
  });

  function shown() {
    if (view === "month") return <Month days={days} date={date} items={items} today={today} />;
    if (view !== "agenda") return <Hours days={days} week={week} items={items} now={now} />;
    if (items.some(inSight) || listing.error) return <Agenda days={days} items={items} today={today} />;
    if (listing.isPending || listing.isPlaceholderData) return <Loading />;
    return (
      <EmptyState icon={CalendarDays} title={t("empty")} hint={t("emptyHint")}>
        <Button variant="primary" icon={Plus} onClick={onNew}>
          {t("addEvent")}
        </Button>
        <Button onClick={() => setTransferring(true)}>{t("importCalendar")}</Button>
      </EmptyState>
    );
  }

  return (
    <div className="relative flex min-h-0 flex-1">
      <div className={clsx("@container relative flex min-w-0 flex-1 flex-col", opened && "max-lg:invisible")}>
        <TopBar>
          <h1 className="flex-1 truncate font-semibold">{t("calendar")}</h1>
          {!narrow && <MemberFilter />}
          <IconButton icon={CalendarSync} label={t("transfer")} onClick={() => setTransferring(true)} />
          <Button size="sm" icon={Bot} onClick={onSchedule}>
            <span className="@max-xl:sr-only">{t("schedule")}</span>
          </Button>
          <Button variant="primary" size="sm" icon={Plus} aria-keyshortcuts="C" onClick={onNew}>
            {t("newEvent")}
          </Button>
        </TopBar>
        <Toolbar view={view} date={date} days={days} />
        <RefusalNotice error={listing.error} onRetry={listing.refetch} className="m-2" />
        {listing.data?.more && (
          <Notice tone="warn" className="m-2">
            {t("tooMany")}
          </Notice>
        )}
        {shown()}
        <Hint
          empty={view !== "agenda" && listing.isSuccess && !listing.isPlaceholderData && !items.some(inSight)}
        />
      </div>
      {opened && (
        <EventPanel
          key={`${opened} ${address.occurrence}`}
          id={opened}
          occurrence={address.occurrence}
          lacks={(span) => settled && !address.who && inSight(span) && !items.some(isOpened)}
          onShown={reveal}
        />
      )}
      {editing && <Editor {...editing} onSaved={reveal} />}
      {question && <ScopeDialog {...question} />}
      {transferring && <TransferDialog onClose={() => setTransferring(false)} />}
    </div>
  );
}

function Hint({ empty }: { empty: boolean }) {
  const carried = useScreen(({ held }) => (held?.byKeys ? held.span : undefined));
  const hint = carried ? t("carrying", { when: spanInWords(carried) }) : empty && t("nothingHere");
  return (
    <div role="status" className="pointer-events-none absolute inset-x-3 bottom-4 z-10 flex justify-center">
      {hint && <p className="floating px-3 py-1.5 text-center text-sm text-soft">{hint}</p>}
    </div>
  );
}
