import { type KeyboardEvent, type ReactElement, useId, useState } from "react";
import { language } from "@/i18n";
import { isComposing, isTouchScreen } from "@/lib/keys";
import { matching } from "@/lib/matching";
import { Input, Popover } from "@/ui";
import { CATALOGUE } from "./catalogue";
import { t } from "./strings";

const COLUMNS = isTouchScreen() ? 7 : 8;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };
const ANY_EMOJI = /\p{Extended_Pictographic}|\p{Regional_Indicator}/u;

interface EmojiPickerProps {
  trigger: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  onPick: (emoji: string) => void;
}

export function EmojiPicker({ trigger, onPick, ...control }: EmojiPickerProps) {
  const [ownOpen, setOwnOpen] = useState(false);
  const { open = ownOpen, onOpenChange = setOwnOpen } = control;
  return (
    <Popover
      trigger={trigger}
      label={t("emoji")}
      open={open}
      onOpenChange={onOpenChange}
      className="w-78 p-2 touch:w-84"
    >
      <Grid
        onPick={(emoji) => {
          onOpenChange(false);
          onPick(emoji);
        }}
      />
    </Popover>
  );
}

function Grid({ onPick }: Pick<EmojiPickerProps, "onPick">) {
  const id = useId();
  const [{ query, index }, setState] = useState({ query: "", index: 0 });
  const typed = query.trim().replaceAll(":", "");
  const found = ANY_EMOJI.test(typed)
    ? [{ emoji: typed, en: "", zh: "" }]
    : matching(CATALOGUE, typed, ({ en, zh }) => [en, zh]);

  function onKeyDown(event: KeyboardEvent) {
    const next = index + (STEPS[event.key] ?? Number.NaN);
    const active = found[index];
    if (isComposing(event)) return;
    if (event.key === "Enter" && active) onPick(active.emoji);
    else if (found[next]) setState({ query, index: next });
    else return;
    event.preventDefault();
    document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <>
      <Input
        role="combobox"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={found[index] && `${id}-${index}`}
        aria-label={t("find")}
        placeholder={t("find")}
        maxLength={32}
        value={query}
        onChange={(event) => setState({ query: event.target.value, index: 0 })}
        onKeyDown={onKeyDown}
      />
      <div className="mt-2 h-54">
        {found.length === 0 && <p className="px-4 pt-16 text-center text-faint text-sm">{t("none")}</p>}
        <div
          id={id}
          role="listbox"
          aria-label={t("emoji")}
          className="grid max-h-full grid-cols-8 touch:grid-cols-7 overflow-y-auto"
        >
          {found.map((entry, place) => (
            <button
              key={entry.emoji}
              id={`${id}-${place}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={place === index}
              title={entry[language()]}
              onClick={() => onPick(entry.emoji)}
              className="h-9 touch:h-11 rounded-md text-xl hover:bg-active aria-selected:bg-active"
            >
              {entry.emoji}
            </button>
          ))}
        </div>
      </div>
    </>
  );
}
