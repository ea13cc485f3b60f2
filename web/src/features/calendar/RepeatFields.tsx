import { useState } from "react";
import { VERBATIM } from "@/lib/form";
import { Field, Input, Select } from "@/ui";
import { anchorOf, ruleOf } from "./draft";
import {
  every,
  FREQUENCIES,
  monthlyChoices,
  type Repeat,
  readRule,
  usualRepeats,
  writeRule,
} from "./recurrence";
import { t } from "./strings";
import { TypedInput } from "./TypedInput";
import { addMonths, type Day, isDay } from "./time";
import type { FieldsProps } from "./WhenFields";
import { firstWeekday, monthlyInWords, repeatInWords, weekdayName } from "./words";

export function RepeatFields({ draft, set }: FieldsProps) {
  const anchor = anchorOf(draft);
  const { day } = anchor;
  const rule = ruleOf(draft);
  const repeat = readRule(rule, anchor);
  const usual = usualRepeats(day).map((each) => ({
    text: writeRule(each, anchor),
    words: repeatInWords(each, day),
  }));
  const [opened, setOpened] = useState<string | undefined>(rule && !repeat ? "raw" : undefined);
  const plain = repeat && usual.find(({ text }) => text === writeRule(repeat, anchor))?.text;
  const chosen = rule && !repeat ? "raw" : (opened ?? plain ?? (rule && "custom"));
  const setRule = (text: string) => set({ rule: { text, anchor } });

  function choose(value: string) {
    const opens = value === "custom" || value === "raw";
    setOpened(opens ? value : undefined);
    if (!opens) setRule(value);
    else if (value === "custom" ? !repeat : !rule) setRule(writeRule(every("WEEKLY", day), anchor));
  }

  return (
    <div className="flex flex-col gap-2">
      <Field label={t("repeat")}>
        <Select value={chosen} onChange={({ target }) => choose(target.value)}>
          <option value="">{t("once")}</option>
          {usual.map(({ text, words }) => (
            <option key={text} value={text}>
              {words}
            </option>
          ))}
          <option value="custom">{t("custom")}</option>
          <option value="raw">{t("raw")}</option>
        </Select>
      </Field>
      {chosen === "raw" && (
        <Field label="RRULE" hint={repeat ? repeatInWords(repeat, day) : t("rawHint")}>
          <Input
            {...VERBATIM}
            value={rule}
            onChange={({ target }) => setRule(target.value)}
            className="font-mono text-xs"
          />
        </Field>
      )}
      {chosen === "custom" && repeat && (
        <Custom
          repeat={repeat}
          day={day}
          onChange={(change) => {
            setOpened("custom");
            setRule(writeRule({ ...repeat, ...change }, anchor));
          }}
        />
      )}
    </div>
  );
}

const ROW = "flex flex-wrap items-center gap-2";

function Custom({
  repeat,
  day,
  onChange,
}: {
  repeat: Repeat;
  day: Day;
  onChange: (change: Partial<Repeat>) => void;
}) {
  const { frequency, interval, weekdays, monthly, until, count } = repeat;
  const week = Array.from({ length: 7 }, (_, index) => (firstWeekday() + index) % 7);

  function toggle(weekday: number) {
    const next = weekdays.includes(weekday)
      ? weekdays.filter((each) => each !== weekday)
      : [...weekdays, weekday];
    if (next.length > 0) onChange({ weekdays: next });
  }

  return (
    <div className="flex flex-col gap-2.5 rounded-lg bg-sunken p-3 text-sm">
      <div className={ROW}>
        {t("every")}
        <TypedInput
          type="number"
          min={1}
          max={9999}
          aria-label={t("interval")}
          value={interval}
          onChange={(typed) => onChange({ interval: Number(typed) })}
          className="w-18!"
        />
        <Select
          aria-label={t("unit")}
          value={frequency}
          onChange={({ target }) => onChange({ frequency: target.value as Repeat["frequency"] })}
        >
          {FREQUENCIES.map((each) => (
            <option key={each} value={each}>
              {t(each, { count: interval })}
            </option>
          ))}
        </Select>
        {frequency === "WEEKLY" && (
          <fieldset aria-label={t("onDays")} className="flex gap-1">
            {week.map((weekday) => (
              <button
                key={weekday}
                type="button"
                aria-label={weekdayName(weekday, "long")}
                aria-pressed={weekdays.includes(weekday)}
                onClick={() => toggle(weekday)}
                className="size-8 touch:size-10 rounded-full bg-active font-medium text-soft text-xs aria-pressed:bg-accent aria-pressed:text-on-accent"
              >
                {weekdayName(weekday, "narrow")}
              </button>
            ))}
          </fieldset>
        )}
        {frequency === "MONTHLY" && (
          <Select
            aria-label={t("onDays")}
            value={monthly}
            onChange={({ target }) => onChange({ monthly: target.value as Repeat["monthly"] })}
          >
            {monthlyChoices(day).map((choice) => (
              <option key={choice} value={choice}>
                {monthlyInWords(choice, day)}
              </option>
            ))}
          </Select>
        )}
      </div>
      <div className={ROW}>
        <Select
          aria-label={t("stops")}
          value={until ? "until" : count ? "count" : "never"}
          onChange={({ target: { value } }) =>
            onChange({
              until: value === "until" ? addMonths(day, 3) : undefined,
              count: value === "count" ? 10 : undefined,
            })
          }
        >
          {(["never", "until", "count"] as const).map((each) => (
            <option key={each} value={each}>
              {t(`stops_${each}`)}
            </option>
          ))}
        </Select>
        {until && (
          <TypedInput
            type="date"
            aria-label={t("lastDay")}
            value={until}
            accepts={isDay}
            onChange={(until) => onChange({ until })}
            className="w-40!"
          />
        )}
        {count && (
          <TypedInput
            type="number"
            min={1}
            max={99_999}
            aria-label={t("times")}
            value={count}
            onChange={(typed) => onChange({ count: Number(typed) })}
            className="w-20!"
          />
        )}
      </div>
      <p role="status" className="text-soft text-xs">
        {repeatInWords(repeat, day)}
      </p>
    </div>
  );
}
