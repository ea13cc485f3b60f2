import clsx from "clsx";
import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";

const ITEM =
  "flex h-8 touch:h-11 cursor-pointer select-none items-center gap-2.5 rounded-md px-2 text-sm outline-none data-disabled:opacity-45 data-highlighted:bg-active";

interface MenuProps {
  trigger: ReactElement;
  align?: "start" | "end";
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

export function Menu({ trigger, align = "end", children, ...root }: MenuProps) {
  return (
    <Radix.Root modal={false} {...root}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          // An item that put focus somewhere, such as in an editor, keeps it there.
          onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
          className="floating max-h-(--radix-popper-available-height) min-w-48 overflow-y-auto p-1"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type ItemProps = ComponentProps<typeof Radix.Item> & { icon?: LucideIcon; danger?: boolean };

export function MenuItem({ icon: Icon, danger, children, ...props }: ItemProps) {
  return (
    <Radix.Item {...props} className={clsx(ITEM, danger && "text-danger")}>
      {Icon && <Icon className={danger ? undefined : "text-faint"} />}
      {children}
    </Radix.Item>
  );
}

export const MenuSeparator = () => <Radix.Separator className="-mx-1 my-1 border-t" />;

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: { value: T; label: string }[];
  onChange: (value: T) => void;
}

export function MenuChoice<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <Radix.RadioGroup aria-label={label} value={value} onValueChange={(chosen) => onChange(chosen as T)}>
      <Radix.Label className="px-2 py-1 font-medium text-faint text-xs">{label}</Radix.Label>
      {options.map((option) => (
        <Radix.RadioItem key={option.value} value={option.value} className={ITEM}>
          <Check className={clsx("text-accent", option.value !== value && "invisible")} />
          {option.label}
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}
