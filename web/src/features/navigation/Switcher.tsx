import { CatchBoundary } from "@tanstack/react-router";
import { Search } from "lucide-react";
import { type KeyboardEvent, lazy, memo, type ReactNode, Suspense, useEffect, useState } from "react";
import { isComposing } from "@/lib/keys";
import { Kbd, Modal, ModalTitle, Options, RefusalNotice, toastRefusal, useOptions } from "@/ui";
import { show } from "./overlays";
import { t } from "./strings";

export interface Entry {
  /** It is remembered by this. */
  id?: string;
  names: string[];
  also?: string;
  look: ReactNode;
  run: () => unknown;
  /** Higher comes first among equally good matches. */
  weight?: number;
  heading?: string;
}

export interface Found {
  typed: string;
  entries: Entry[];
}

// Only the field is on the first screen, so that no key is lost while the rest arrives.
const Finder = memo(lazy(async () => ({ default: (await import("./Finder")).Finder })));

async function pick({ run }: Entry) {
  show(null);
  try {
    await run();
  } catch (error) {
    toastRefusal(error);
  }
}

export function Switcher() {
  const [typed, setTyped] = useState("");
  const [found, setFound] = useState<Found>();
  const [enteredEarly, setEnteredEarly] = useState(false);
  const options = useOptions(found?.entries ?? [], typed, pick);
  const first = found?.typed === typed ? found.entries[0] : undefined;
  useEffect(() => {
    if (enteredEarly && first) pick(first);
  }, [enteredEarly, first]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && !first && !isComposing(event)) setEnteredEarly(true);
    else options.combobox.onKeyDown(event);
  }

  return (
    <Modal
      onClose={() => show(null)}
      aria-describedby={undefined}
      className="floating fixed inset-x-2 top-[max(0.5rem,env(safe-area-inset-top))] mx-auto flex max-h-[min(32rem,80dvh)] max-w-160 flex-col rounded-xl sm:top-[12dvh]"
    >
      <ModalTitle className="sr-only">{t("jump")}</ModalTitle>
      <div className="flex shrink-0 items-center gap-3 border-b px-4.5">
        <Search className="text-faint" />
        <input
          {...options.combobox}
          onKeyDown={onKeyDown}
          aria-label={t("jump")}
          placeholder={t("switcherHint")}
          maxLength={1000}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          className="h-12 min-w-0 flex-1 text-ellipsis text-lg outline-none"
        />
      </div>
      <CatchBoundary getResetKey={() => ""} errorComponent={RefusalNotice}>
        <Suspense>
          <Finder typed={typed} onFound={setFound} />
        </Suspense>
      </CatchBoundary>
      <Options label={t("results")} options={options} headingOf={({ heading }) => heading} className="p-1.5">
        {({ look }) => look}
      </Options>
      <p className="flex touch:hidden shrink-0 items-center gap-1.5 border-t px-4 py-2 text-faint text-xs [&>kbd:not(:first-child)]:ml-2.5">
        <Kbd>#</Kbd> {t("rooms")} <Kbd>@</Kbd> {t("peopleAndAgents")} <Kbd>&gt;</Kbd> {t("commands")}
      </p>
    </Modal>
  );
}
