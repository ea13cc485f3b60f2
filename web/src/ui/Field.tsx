import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";

const FieldContext = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>(
  {},
);

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  children: ReactNode;
}

/** Labels and describes the one `Input`, `Textarea` or `Select` inside it. */
export function Field({ label, hint, error, className, children }: FieldProps) {
  const id = useId();
  const note = error ?? hint;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="font-medium text-sm">
        {label}
      </label>
      <FieldContext
        value={{ id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": !!error }}
      >
        {children}
      </FieldContext>
      {note && (
        <p id={`${id}-note`} className={clsx("text-xs", error ? "text-danger" : "text-faint")}>
          {note}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input {...use(FieldContext)} {...props} className={clsx("control h-8 touch:h-11", className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return (
    <textarea
      rows={3}
      {...use(FieldContext)}
      {...props}
      className={clsx("control py-1.5 touch:py-2.5 touch:text-lg", className)}
    />
  );
}

/** The browser's own, which phones and screen readers handle best. Its children are `<option>`s. */
export function Select({ className, ...props }: ComponentProps<"select">) {
  return (
    <span className={clsx("relative block", className)}>
      <select
        {...use(FieldContext)}
        {...props}
        className="control h-8 touch:h-11 appearance-none truncate pr-8"
      />
      <ChevronDown className="pointer-events-none absolute inset-y-0 right-2 my-auto text-faint" />
    </span>
  );
}
