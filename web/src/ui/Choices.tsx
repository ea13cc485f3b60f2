import clsx from "clsx";
import { type ReactNode, useId } from "react";

interface ChoicesProps<T> {
  label: string;
  value: T;
  options: readonly { value: T; label: string; hint?: ReactNode }[];
  onChange: (value: T) => void;
  className?: string;
}

const RADIO = "absolute inset-0 size-full cursor-pointer appearance-none rounded-[inherit]";

/** One of a few, as cards with room to explain each. `className` sets the grid's columns. */
export function Choices<T extends string>({ label, value, options, onChange, className }: ChoicesProps<T>) {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium text-sm">{label}</legend>
      <div className={clsx("grid gap-2", className)}>
        {options.map((option) => (
          <label
            key={option.value}
            className="relative flex flex-col justify-start rounded-lg border border-line-strong px-3 py-2 touch:py-3 text-sm hover:bg-hover has-checked:border-accent has-checked:bg-accent-soft"
          >
            <input
              type="radio"
              name={name}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
              className={RADIO}
            />
            <span className="font-medium">{option.label}</span>
            {option.hint && <span className="text-soft text-xs">{option.hint}</span>}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** One of a few, in a single strip. Only a screen reader is given the label. */
export function Segments<T extends string>({ label, value, options, onChange, className }: ChoicesProps<T>) {
  const name = useId();
  return (
    <fieldset
      aria-label={label}
      className={clsx("flex w-fit shrink-0 rounded-lg bg-active p-0.5", className)}
    >
      {options.map((option) => (
        <label
          key={option.value}
          className="reach relative flex h-6 touch:h-8 touch:min-w-11 items-center justify-center whitespace-nowrap rounded-md px-2.5 font-medium text-sm text-soft hover:text-ink has-checked:bg-surface has-checked:text-ink has-checked:shadow-card"
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
            className={RADIO}
          />
          {option.label}
        </label>
      ))}
    </fieldset>
  );
}
