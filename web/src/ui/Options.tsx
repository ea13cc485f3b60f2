import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { isComposing } from "@/lib/keys";

/** A list that is steered from a text field. The first option is active again whenever `query` changes. */
export function useOptions<T>(items: T[], query: string, onPick: (item: T) => void) {
  const id = useId();
  const [moved, setMoved] = useState({ query, index: 0 });
  const index = Math.min(moved.query === query ? moved.index : 0, items.length - 1);
  const active = items[index];
  const moveTo = (to: number) => setMoved({ query, index: (to + items.length) % items.length });

  useEffect(() => {
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: "nearest" });
  }, [id, index]);

  function onKeyDown(event: KeyboardEvent) {
    if (active === undefined || isComposing(event)) return;
    if (event.key === "ArrowDown") moveTo(index + 1);
    else if (event.key === "ArrowUp") moveTo(index - 1);
    else if (event.key === "Enter") onPick(active);
    else return;
    event.preventDefault();
  }

  const open = active !== undefined;
  const field = {
    "aria-autocomplete": "list",
    "aria-controls": open ? id : undefined,
    "aria-activedescendant": open ? `${id}-${index}` : undefined,
    autoComplete: "off",
    onKeyDown,
  } as const;
  const combobox = { ...field, role: "combobox", "aria-expanded": open };
  return { id, items, index, active, moveTo, onPick, field, combobox };
}

interface OptionsProps<T> {
  label: string;
  options: ReturnType<typeof useOptions<T>>;
  className?: string;
  /** A heading stands above the first of each run of options that have the same one. */
  headingOf?: (item: T) => string | undefined;
  children: (item: T) => ReactNode;
}

export function Options<T>({ label, options, className, headingOf, children }: OptionsProps<T>) {
  if (options.items.length === 0) return null;
  const headings = options.items.map((item) => headingOf?.(item));
  return (
    <div
      id={options.id}
      role="listbox"
      aria-label={label}
      tabIndex={-1}
      className={clsx("overflow-y-auto", className)}
    >
      {options.items.map((item, index) => [
        headings[index] && headings[index] !== headings[index - 1] && (
          // biome-ignore lint/suspicious/noArrayIndexKey: as the option below it
          <div key={`above-${index}`} aria-hidden className="px-2.5 pt-2 pb-1 font-medium text-faint text-xs">
            {headings[index]}
          </div>
        ),
        // biome-ignore lint/a11y/useKeyWithClickEvents: the text field takes the keys
        <div
          // biome-ignore lint/suspicious/noArrayIndexKey: an option is its place in the list
          key={index}
          id={`${options.id}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === options.index}
          onMouseDown={(event) => event.preventDefault()}
          onMouseMove={() => index !== options.index && options.moveTo(index)}
          onClick={() => options.onPick(item)}
          className="flex h-9 touch:h-11 cursor-pointer scroll-mt-9 scroll-mb-1.5 items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-active"
        >
          {children(item)}
        </div>,
      ])}
    </div>
  );
}
