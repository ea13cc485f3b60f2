import { type KeyboardEvent, useId } from "react";
import type { Memory } from "@/api";
import { useProjects } from "@/features/projects/state";
import { formatNumber } from "@/i18n/format";
import { isComposing } from "@/lib/keys";
import { Field, Select, Textarea } from "@/ui";
import { TYPES } from "./address";
import { TypeIcon, useScopeNames, whoIsTold } from "./parts";
import { GLOBAL, LONGEST, PRIVATE } from "./rules";
import { t } from "./strings";

interface Control<T> {
  value: T;
  onChange: (value: T) => void;
}

export function submitOnCommandEnter(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey) || isComposing(event)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

const excessOf = (text: string) => [...text.trim()].length - LONGEST;
export const fits = (text: string) => !!text.trim() && excessOf(text) <= 0;

const caretAtEnd = (field: HTMLTextAreaElement | null) =>
  field?.setSelectionRange(field.value.length, field.value.length);

/** A long message is not cut short: its reader chooses what to keep. */
export function TextField({ value, onChange }: Control<string>) {
  const excess = excessOf(value);
  return (
    <Field label={t("text")} error={excess > 0 ? t("tooLong", { excess: formatNumber(excess) }) : undefined}>
      <Textarea
        ref={caretAtEnd}
        required
        autoComplete="off"
        placeholder={t("textExample")}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        className="field-sizing-content max-h-64 min-h-20"
      />
    </Field>
  );
}

export function TypeField({ value, onChange }: Control<Memory["type"]>) {
  const name = useId();
  return (
    <fieldset aria-describedby={name} className="min-w-0">
      <legend className="mb-1.5 font-medium text-sm">{t("type")}</legend>
      <div className="grid grid-cols-2 gap-1 sm:flex sm:flex-wrap">
        {TYPES.map((type) => (
          <label
            key={type}
            className="relative flex h-7 touch:h-11 items-center gap-1.5 rounded-md border border-line-strong px-2 text-sm text-soft hover:bg-hover has-checked:border-accent has-checked:bg-accent-soft has-checked:text-ink"
          >
            <input
              type="radio"
              name={name}
              checked={type === value}
              onChange={() => onChange(type)}
              className="absolute inset-0 size-full cursor-pointer appearance-none rounded-[inherit]"
            />
            <TypeIcon type={type} />
            {t(type)}
          </label>
        ))}
      </div>
      <p id={name} className="mt-1.5 text-faint text-xs">
        {t(`${value}_hint`)}
      </p>
    </fieldset>
  );
}

export function ScopeField({ value, onChange, disabled }: Control<string> & { disabled?: boolean }) {
  const nameOf = useScopeNames();
  const scopes = new Set([GLOBAL, ...useProjects().map(({ id }) => id), PRIVATE, value]);
  return (
    <Field label={t("scope")} hint={whoIsTold(value, nameOf(value))}>
      <Select
        value={value}
        disabled={disabled}
        onChange={({ target }) => onChange(target.value)}
        className="sm:max-w-64"
      >
        {[...scopes].map((scope) => (
          <option key={scope} value={scope}>
            {nameOf(scope)}
          </option>
        ))}
      </Select>
    </Field>
  );
}
