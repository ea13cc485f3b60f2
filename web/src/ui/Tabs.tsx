import clsx from "clsx";
import { Tabs as Radix } from "radix-ui";
import { type ReactNode, useEffect, useRef } from "react";

interface TabsProps<T> {
  label: string;
  value: T;
  tabs: { value: T; label: string }[];
  onChange: (value: T) => void;
  /** The children do their own padding and scrolling. */
  bare?: boolean;
  /** The chosen tab's content. */
  children: ReactNode;
}

export function Tabs<T extends string>({ label, value, tabs, onChange, bare, children }: TabsProps<T>) {
  const strip = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the chosen tab changes with the value
  useEffect(() => {
    const chosen = strip.current?.querySelector<HTMLElement>("[aria-selected=true]");
    if (!chosen || !strip.current) return;
    strip.current.scrollLeft = chosen.offsetLeft - (strip.current.clientWidth - chosen.offsetWidth) / 2;
  }, [value]);
  return (
    <Radix.Root
      value={value}
      onValueChange={(tab) => onChange(tab as T)}
      className="flex min-h-0 flex-1 flex-col"
    >
      <Radix.List
        ref={strip}
        aria-label={label}
        className="relative flex shrink-0 not-touch:flex-wrap gap-x-4 touch:overflow-x-auto px-4 [scrollbar-width:none] shadow-[inset_0_-1px_var(--color-line)] sm:gap-x-5"
      >
        {tabs.map((tab) => (
          <Radix.Trigger
            key={tab.value}
            value={tab.value}
            className="h-10 touch:h-11 touch:min-w-11 shrink-0 -outline-offset-2 border-transparent border-b-2 font-medium text-faint text-sm hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {tab.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content
        value={value}
        className={clsx(
          "relative flex min-h-0 flex-1 flex-col -outline-offset-2",
          !bare && "gap-5 overflow-y-auto p-4",
        )}
      >
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
