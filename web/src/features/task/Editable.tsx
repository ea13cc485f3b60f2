import clsx from "clsx";
import { Pencil } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Referring } from "@/features/documents/Referring";
import { isComposing } from "@/lib/keys";
import { Button, IconButton } from "@/ui";
import { t } from "./strings";

interface EditableProps {
  label: string;
  value: string;
  /** Shown while it is edited. */
  hint?: string;
  /** Enter saves it. */
  oneLine?: boolean;
  disabled?: boolean;
  /** Whether it was saved. If not, the text stays to be corrected. */
  onSave: (text: string) => Promise<boolean>;
  className?: string;
  children: ReactNode;
}

/** Text that turns into its field when it is clicked. */
export function Editable({
  label,
  value,
  hint,
  oneLine,
  disabled,
  onSave,
  className,
  children,
}: EditableProps) {
  const [text, setText] = useState<string>();
  const [saving, setSaving] = useState(false);
  const frame = useRef<HTMLDivElement>(null);

  function show(next: string | undefined) {
    flushSync(() => setText(next));
    const field = frame.current?.querySelector("textarea");
    (field ?? frame.current?.querySelector<HTMLElement>("[data-edit]"))?.focus();
    field?.setSelectionRange(field.value.length, field.value.length);
  }

  async function save() {
    if (saving || text === undefined) return;
    setSaving(true);
    const saved = text === value || (await onSave(text));
    setSaving(false);
    if (saved) show(undefined);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Enter" && (oneLine || event.metaKey || event.ctrlKey)) save();
    else if (event.key === "Escape") show(undefined);
    else return;
    event.preventDefault();
  }

  function onClick({ target }: MouseEvent) {
    if (!disabled && getSelection()?.isCollapsed && !(target as Element).closest("a, button")) show(value);
  }

  return (
    <div ref={frame} className="min-w-0">
      {text === undefined ? (
        // biome-ignore lint/a11y: its button does the same
        <div
          onClick={onClick}
          className={clsx(
            "group -mx-2 flex items-start gap-1 rounded-md pl-2",
            !disabled && "hover:bg-hover",
          )}
        >
          <div className={clsx("wrap-anywhere min-w-0 flex-1 py-1", className)}>{children}</div>
          {!disabled && (
            <IconButton
              data-edit
              icon={Pencil}
              size="sm"
              label={t("edit", { what: label })}
              onClick={() => show(value)}
              className="m-0.5 touch:-my-1.5 not-touch:opacity-0 focus-visible:opacity-100 group-hover:opacity-100 [&>svg]:size-3.5"
            />
          )}
        </div>
      ) : (
        <div className="flex flex-col gap-2 pb-1">
          <Referring
            aria-label={label}
            value={text}
            onChange={({ target }) =>
              setText(oneLine ? target.value.replace(/\s*\n\s*/g, " ") : target.value)
            }
            onKeyDown={onKeyDown}
            className={clsx(
              "field-sizing-content max-h-[60dvh] resize-none",
              !oneLine && "min-h-20",
              className,
            )}
          />
          <div className="flex flex-wrap items-center justify-end gap-2">
            <p className="min-w-32 flex-1 text-faint text-xs">{hint}</p>
            <Button size="sm" variant="ghost" onClick={() => show(undefined)}>
              {t("cancel")}
            </Button>
            <Button size="sm" variant="primary" busy={saving} onClick={save}>
              {t("save")}
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}

export const itemsIn = (text: string, between: RegExp = /\n/) =>
  text
    .split(between)
    .map((each) => each.trim())
    .filter(Boolean);
