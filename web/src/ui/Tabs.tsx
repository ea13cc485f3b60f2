import clsx from "clsx";
import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";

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
  return (
    <Radix.Root
      value={value}
      onValueChange={(tab) => onChange(tab as T)}
      className="flex min-h-0 flex-1 flex-col"
    >
      <Radix.List
        aria-label={label}
        className="flex shrink-0 flex-wrap gap-x-3.5 px-4 shadow-[inset_0_-1px_var(--color-line)] sm:gap-x-5"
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
