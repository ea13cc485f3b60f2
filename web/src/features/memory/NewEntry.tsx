import { keepPreviousData } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import clsx from "clsx";
import { Check, ExternalLink } from "lucide-react";
import { useState } from "react";
import { type Memory, type Message, useAction, useVerb } from "@/api";
import { roomTitle, useRoom } from "@/features/rooms";
import { submitting, useForm } from "@/lib/form";
import { Button, buttonClass, Dialog, DialogFooter, Notice, toast } from "@/ui";
import { Rows } from "@/ui/Rows";
import { fits, ScopeField, submitOnCommandEnter, TextField, TypeField } from "./fields";
import { EntryLink, Glimpse, ScopeLabel } from "./parts";
import { asRelation, GLOBAL, mayTie, PRIVATE, type Tie } from "./rules";
import { lookAgain, useSettled } from "./state";
import { t } from "./strings";

interface NewEntryProps extends Partial<Pick<Memory, "scope" | "type" | "text">> {
  message?: Message;
  /** The entry that it is written to supersede. */
  replacing?: Memory;
  onClose: () => void;
}

export function NewEntry({ message, replacing, onClose, ...preset }: NewEntryProps) {
  const navigate = useNavigate();
  const room = useRoom(message?.room ?? "");
  const { values, set } = useForm({
    text: preset.text ?? "",
    type: preset.type,
    scope: preset.scope,
  });
  const { text } = values;
  const scope = values.scope ?? room?.project ?? GLOBAL;
  const [chosen, setChosen] = useState<Tie[]>(replacing ? [{ kind: "supersedes", memory: replacing }] : []);
  const ties = chosen.filter((tie) => mayTie(scope, tie));
  const superseding = ties.find(({ kind }) => kind === "supersedes");
  // A constraint must not become a mere convention by default.
  const type = values.type ?? superseding?.memory.type ?? "convention";
  const ready = fits(text) && text.trim() !== replacing?.text;

  const saving = useAction("memory_create", {
    onSuccess({ id: entry }) {
      lookAgain();
      onClose();
      if (message)
        toast(t("remembered"), {
          label: t("open"),
          run: () => navigate({ to: "/memory", search: { entry } }),
        });
      else
        navigate({
          to: "/memory",
          search: (old) => ({ ...(location.pathname === "/memory" && old), entry }),
        });
    },
  });
  function save() {
    if (ready && !saving.isPending)
      saving.mutate({ scope, type, text, message: message?.id, relations: ties.map(asRelation) });
  }

  return (
    <Dialog
      wide
      title={t(message ? "remember" : replacing ? "supersedeTitle" : "newEntry")}
      description={t("textHint")}
      onClose={onClose}
    >
      <form onSubmit={submitting(save)} onKeyDown={submitOnCommandEnter} className="flex flex-col gap-4">
        <TextField value={text} onChange={(text) => set({ text })} />
        <TypeField value={type} onChange={(type) => set({ type })} />
        <ScopeField value={scope} disabled={!!replacing} onChange={(scope) => set({ scope })} />
        {room && (room.private || room.kind === "direct") && scope !== PRIVATE && (
          <Notice tone="warn">
            {room.kind === "direct" ? t("fromDirect") : t("fromPrivateRoom", { room: roomTitle(room) })}
          </Notice>
        )}
        <Similar scope={scope} text={text} ties={ties} onChange={setChosen} />
        {superseding && <Notice>{t(scope === PRIVATE ? "supersedeOwnHint" : "supersedeHint")}</Notice>}
        <DialogFooter error={saving.error}>
          <Button type="submit" variant="primary" disabled={!ready} busy={saving.isPending}>
            {t(superseding ? "saveAndSupersede" : "save")}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

interface SimilarProps {
  scope: string;
  text: string;
  ties: Tie[];
  onChange: (ties: Tie[]) => void;
}

function Similar({ scope, text, ties, onChange }: SimilarProps) {
  const settled = useSettled(text, 300);
  const { data } = useVerb(
    "memory_similar",
    { scope, text: settled },
    { enabled: fits(settled), placeholderData: keepPreviousData, gcTime: 0 },
  );
  const found = fits(settled) ? (data?.memories ?? []) : [];
  // What was chosen stays in sight when the text moves away from it.
  const entries = [
    ...ties.map(({ memory }) => memory).filter(({ id }) => !found.some((each) => each.id === id)),
    ...found,
  ];
  if (entries.length === 0) return null;
  return (
    <section aria-label={t("similar")} className="flex flex-col gap-1.5">
      <h3 aria-live="polite" className="font-medium text-sm">
        {t("similar")}
      </h3>
      <Rows>
        {entries.map((memory) => {
          const tied = ties.find((tie) => tie.memory.id === memory.id)?.kind;
          const others = ties.filter((tie) => tie.memory.id !== memory.id);
          return (
            <li key={memory.id} className="flex flex-col gap-1.5 bg-sunken py-2 pr-2 pl-3">
              <Glimpse entry={memory} struck={tied === "supersedes"} />
              <div className="flex flex-wrap items-center justify-end gap-1.5">
                <span className="mr-auto flex min-w-0 pl-5.5 text-faint text-xs max-sm:basis-full">
                  <ScopeLabel scope={memory.scope} />
                </span>
                {(["supersedes", "refines"] as const)
                  .filter((kind) => mayTie(scope, { kind, memory }))
                  .map((kind) => (
                    <Button
                      key={kind}
                      size="sm"
                      icon={tied === kind ? Check : undefined}
                      aria-pressed={tied === kind}
                      onClick={() => onChange(tied === kind ? others : [...others, { kind, memory }])}
                      className={clsx(tied === kind && "border-accent! bg-accent-soft! text-accent!")}
                    >
                      {t(`${kind}_this`)}
                    </Button>
                  ))}
                <EntryLink
                  entry={memory.id}
                  target="_blank"
                  aria-label={t("openInTab")}
                  title={t("openInTab")}
                  className={buttonClass({ variant: "ghost", size: "sm" })}
                >
                  <ExternalLink className="-mx-1 size-3.5" />
                </EntryLink>
              </div>
            </li>
          );
        })}
      </Rows>
    </section>
  );
}
