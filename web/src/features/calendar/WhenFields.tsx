import { useMemo } from "react";
import { Field, Select } from "@/ui";
import { type Draft, startingAt } from "./draft";
import { spanAt } from "./gestures";
import { spanIn } from "./items";
import { lastDayOf } from "./layout";
import { t } from "./strings";
import { TypedInput } from "./TypedInput";
import { addMinutes, clockOf, DAY_MINUTES, dayOf, isDay, myZone } from "./time";
import { spanInWords, zoneInWords } from "./words";

export interface FieldsProps {
  draft: Draft;
  set: (change: Partial<Draft>) => void;
}

export const endsTooSoon = ({ start, end, allDay }: Draft) => (allDay ? end <= start : end < start);

export function WhenFields({ draft, set }: FieldsProps) {
  const { start, end, allDay, timezone } = draft;
  const zones = useMemo(
    () => [...new Set([myZone(), timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])],
    [timezone],
  );
  const endOn = (day: string) => (allDay ? addMinutes(day, DAY_MINUTES) : `${day}T${clockOf(end)}`);
  const wholeDays = {
    allDay: true,
    start: addMinutes(dayOf(start), 0),
    end: addMinutes(lastDayOf(draft), DAY_MINUTES),
  };
  const elsewhere = !allDay && timezone !== myZone();
  return (
    <>
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        <div className="flex items-end gap-1.5">
          <Field label={t("starts")} className="min-w-0 flex-1 max-sm:[&_input]:px-1.5">
            <TypedInput
              type="date"
              value={dayOf(start)}
              accepts={isDay}
              onChange={(day) => set(startingAt(draft, `${day}T${clockOf(start)}`))}
            />
          </Field>
          {!allDay && (
            <TypedInput
              type="time"
              aria-label={t("startTime")}
              value={clockOf(start)}
              onChange={(clock) => set(startingAt(draft, `${dayOf(start)}T${clock}`))}
              className="w-32! shrink-0 sm:touch:w-35! max-sm:px-1.5"
            />
          )}
        </div>
        <div className="flex items-end gap-1.5">
          <Field label={t("ends")} className="min-w-0 flex-1 max-sm:[&_input]:px-1.5">
            <TypedInput
              type="date"
              value={allDay ? dayOf(addMinutes(end, -1)) : dayOf(end)}
              accepts={isDay}
              onChange={(day) => set({ end: endOn(day) })}
            />
          </Field>
          {!allDay && (
            <TypedInput
              type="time"
              aria-label={t("endTime")}
              value={clockOf(end)}
              onChange={(clock) => set({ end: `${dayOf(end)}T${clock}` })}
              className="w-32! shrink-0 sm:touch:w-35! max-sm:px-1.5"
            />
          )}
        </div>
      </div>
      <div className="-mt-2 flex flex-wrap items-center gap-x-4 gap-y-1 text-sm">
        <label className="flex h-8 touch:h-11 items-center gap-2">
          <input
            type="checkbox"
            checked={allDay}
            onChange={() =>
              set(allDay ? spanAt({ at: `${dayOf(start)}T09:00`, wholeDay: false }) : wholeDays)
            }
            className="size-4 accent-accent"
          />
          {t("allDay")}
        </label>
        {!allDay && (
          <Select
            aria-label={t("zone")}
            value={timezone}
            onChange={({ target }) => set({ timezone: target.value })}
            className="w-52"
          >
            {zones.map((zone) => (
              <option key={zone} value={zone}>
                {zoneInWords(zone)}
              </option>
            ))}
          </Select>
        )}
        {endsTooSoon(draft) ? (
          <p role="alert" className="text-danger text-xs">
            {t("endsTooSoon")}
          </p>
        ) : (
          elsewhere && (
            <p className="text-faint text-xs">
              {t("forYou", { when: spanInWords(spanIn(draft, timezone, myZone())) })}
            </p>
          )
        )}
      </div>
    </>
  );
}
