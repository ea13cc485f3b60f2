import { ChevronLeft, ChevronRight, Keyboard } from "lucide-react";
import { Fragment, useRef } from "react";
import { useMe, useMembers } from "@/features/roster";
import { useNarrow } from "@/lib/media";
import { Button, IconButton, Kbd, Popover, Select } from "@/ui";
import { Segments } from "@/ui/Choices";
import { VIEWS, type View } from "./address";
import { turned } from "./period";
import { useAddress, useGo } from "./screen";
import { t } from "./strings";
import { type Day, isDay } from "./time";
import { said, saidRange } from "./words";

const SHORTCUTS = {
  keyToday: "T",
  keyTurn: "← →",
  keyViews: "D W M A",
  newEvent: "C",
  keyWalk: "← ↑ → ↓",
  keyCarry: "Shift ← ↑ → ↓",
  keyStretch: "Alt Shift ↑ ↓",
  edit: "E",
  delete: "Delete",
} as const;

function heading(view: View, date: Day, days: Day[], narrow: boolean) {
  const [first = date, last = date] = [days[0], days.at(-1)];
  if (view === "day") return said(date, { dateStyle: narrow ? "medium" : "long" });
  if (view === "month") return said(date, { year: "numeric", month: "long" });
  // A range across New Year names both years, asked or not, and a phone has no room for them.
  if (view === "agenda" && narrow)
    return [first, last].map((day) => said(day, { month: "short", day: "numeric" })).join(" – ");
  if (view === "agenda") return saidRange(first, last, { month: "short", day: "numeric", year: "numeric" });
  return saidRange(first, last, {
    year: "numeric",
    month: first.slice(0, 7) === last.slice(0, 7) ? "long" : "short",
  });
}

export function Toolbar({ view, date, days }: { view: View; date: Day; days: Day[] }) {
  const go = useGo();
  const narrow = useNarrow();
  const picker = useRef<HTMLInputElement>(null);
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1.5 border-b px-2 py-1.5 md:px-3">
      <div className="flex min-w-0 flex-auto items-center gap-0.5">
        <Button size="sm" aria-keyshortcuts="T" onClick={() => go({ date: undefined })} className="mr-1">
          {t("today")}
        </Button>
        <IconButton
          icon={ChevronLeft}
          label={t("previous")}
          onClick={() => go({ date: turned(view, date, -1) })}
        />
        <IconButton
          icon={ChevronRight}
          label={t("next")}
          onClick={() => go({ date: turned(view, date, 1) })}
        />
        <div className="relative min-w-0">
          <h2 aria-live="polite">
            <button
              type="button"
              title={t("goToDate")}
              onClick={() => picker.current?.showPicker()}
              className="h-7 touch:h-11 max-w-full truncate rounded-md px-2 font-semibold hover:bg-active"
            >
              {heading(view, date, days, narrow)}
            </button>
          </h2>
          {/* A finger lands on the field itself, because iOS opens its picker no other way. */}
          <input
            ref={picker}
            type="date"
            tabIndex={-1}
            aria-label={t("goToDate")}
            value={date}
            onChange={({ target }) => isDay(target.value) && go({ date: target.value })}
            className="not-touch:pointer-events-none absolute inset-0 size-full opacity-0"
          />
        </div>
      </div>
      <div className="flex items-center gap-2 max-md:flex-auto max-md:flex-row-reverse max-md:justify-between">
        {narrow && <MemberFilter />}
        <Segments
          label={t("view")}
          value={view}
          options={VIEWS.filter((each) => !narrow || each !== "week").map((value) => ({
            value,
            label: t(value),
          }))}
          onChange={(view) => go({ view })}
        />
        <Popover
          label={t("shortcuts")}
          align="end"
          trigger={
            <IconButton icon={Keyboard} label={t("shortcuts")} className="touch:hidden max-md:hidden" />
          }
        >
          <dl className="grid grid-cols-[auto_auto] gap-x-6 gap-y-1.5 text-sm">
            {Object.entries(SHORTCUTS).map(([name, keys]) => (
              <Fragment key={name}>
                <dt>{t(name as keyof typeof SHORTCUTS)}</dt>
                <dd className="text-right">
                  <Kbd>{keys}</Kbd>
                </dd>
              </Fragment>
            ))}
          </dl>
        </Popover>
      </div>
    </div>
  );
}

export function MemberFilter() {
  const go = useGo();
  const { who } = useAddress();
  const me = useMe();
  const others = useMembers().filter(
    ({ handle, active }) => handle !== me.handle && (active || handle === who),
  );
  return (
    <Select
      aria-label={t("whose")}
      value={who ?? ""}
      onChange={({ target }) => go({ who: target.value || undefined }, true)}
      className="w-32 shrink-0 text-sm *:first:h-7 touch:*:first:h-11"
    >
      <option value="">{t("everyone")}</option>
      <option value={me.handle}>{t("mine")}</option>
      {others.map(({ handle, name }) => (
        <option key={handle} value={handle}>
          {name}
        </option>
      ))}
    </Select>
  );
}
