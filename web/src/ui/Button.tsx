import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Spinner } from "./Spinner";
import { Tooltip } from "./Tooltip";

const VARIANTS = {
  primary: "bg-accent text-on-accent shadow-card hover:bg-accent/90",
  secondary: "border border-line-strong bg-raised text-ink shadow-card hover:bg-sunken",
  ghost: "text-soft hover:bg-active hover:text-ink aria-expanded:bg-active aria-pressed:bg-active",
  danger: "bg-danger text-surface shadow-card hover:bg-danger/90",
};
const SIZES = {
  sm: "reach h-7 px-2.5 text-sm touch:h-9 touch:min-w-11",
  md: "h-8 px-3 text-sm touch:h-11 touch:min-w-11",
  lg: "h-10 px-4 text-base touch:h-11",
};
const BASE = "inline-flex shrink-0 items-center justify-center rounded-md disabled:opacity-45";

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** For a link that should look like a button. */
export const buttonClass = ({ variant = "secondary", size = "md" }: Look = {}) =>
  clsx(BASE, "gap-1.5 whitespace-nowrap font-medium", VARIANTS[variant], SIZES[size]);

type ButtonProps = ComponentProps<"button"> & Look & { icon?: LucideIcon; busy?: boolean };

export function Button({ variant, size, icon: Icon, busy, className, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      {...props}
      disabled={props.disabled || busy}
      className={clsx(buttonClass({ variant, size }), className)}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

type IconButtonProps = ComponentProps<"button"> &
  Pick<Look, "variant"> & { icon: LucideIcon; label: string; size?: "sm" | "md" };

export function IconButton({
  icon: Icon,
  label,
  variant = "ghost",
  size,
  className,
  ...props
}: IconButtonProps) {
  const square = size === "sm" ? "size-6 touch:size-11" : "size-7 touch:size-11 touch:*:size-5";
  return (
    <Tooltip label={label}>
      <button
        type="button"
        aria-label={label}
        {...props}
        className={clsx(BASE, VARIANTS[variant], square, className)}
      >
        <Icon />
      </button>
    </Tooltip>
  );
}
