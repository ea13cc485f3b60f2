import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { call, Refusal } from "@/api";
import { submitting, useForm } from "@/lib/form";
import { Button, ConfirmDialog, Dialog, DialogFooter, Field, Input, Switch, Textarea, toast } from "@/ui";
import { borrowedTitle, changesBetween, fieldsOf, fitsOneOccurrence } from "./draft";
import { InstructionFields } from "./InstructionFields";
import { repeats, spanIn } from "./items";
import { AttendeesField, RemindersField } from "./ListFields";
import type { Span } from "./layout";
import { RepeatFields } from "./RepeatFields";
import { askScope, CLOSED, type Editing, edit, useGo } from "./screen";
import { rememberEvent, SCOPES } from "./state";
import { t } from "./strings";
import { myZone } from "./time";
import { endsTooSoon, WhenFields } from "./WhenFields";

/** `onSaved` is given the event's times on the viewer's clock. */
export function Editor({
  draft: initial,
  event,
  occurrence,
  onSaved,
}: Editing & { onSaved: (span: Span) => void }) {
  const { values: draft, set, field } = useForm(initial);
  const [leaving, setLeaving] = useState(false);
  const version = useRef(event?.version);
  const go = useGo();
  const changes = changesBetween(initial, draft);
  const untouched = Object.keys(changes).length === 0;
  const forAnAgent = !event && initial.wakes;

  async function update(id: string, series: boolean) {
    const scope = series ? await askScope(SCOPES.slice(fitsOneOccurrence(changes) ? 0 : 1)) : "all";
    if (!scope) return undefined;
    const which = { event: id, scope, version: version.current, ...(series && { occurrence }) };
    const saved = await call("calendar_update", {
      ...which,
      ...changes,
    });
    // The occurrence that was open may have another name now, or belong to a new series.
    if (scope === "following" || (scope === "all" && occurrence && (changes.start || "rrule" in changes)))
      go(CLOSED, true);
    return saved;
  }

  const saving = useMutation({
    mutationFn: () =>
      event ? update(event.id, repeats(event) && !!occurrence) : call("calendar_create", fieldsOf(draft)),
    onSuccess(saved) {
      if (!saved) return;
      rememberEvent(saved);
      edit(undefined);
      onSaved(spanIn(draft, draft.timezone, myZone()));
      toast(t("saved"));
    },
    onError(error) {
      // Having been told, the person may lay their changes over the other's.
      if (error instanceof Refusal && error.reason === "stale_version") version.current = undefined;
    },
  });
  const stale = saving.error instanceof Refusal && saving.error.reason === "stale_version";

  function save() {
    if (endsTooSoon(draft) || saving.isPending) return;
    if (event && untouched) edit(undefined);
    else saving.mutate();
  }

  const fields = { draft, set };
  const instruction = <InstructionFields {...fields} focused={forAnAgent || !initial.wakes} />;
  return (
    <Dialog
      wide
      title={t(event ? "editEvent" : forAnAgent ? "schedule" : "newEvent")}
      onClose={() => (untouched ? edit(undefined) : setLeaving(true))}
    >
      <form
        onSubmit={submitting(save)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
          key === "Enter" && (ctrlKey || metaKey) && currentTarget.requestSubmit()
        }
        className="flex flex-col gap-4"
      >
        {forAnAgent && instruction}
        <Field label={t("title")}>
          <Input
            {...field("title")}
            required={!draft.wakes}
            placeholder={borrowedTitle(draft)}
            autoComplete="off"
          />
        </Field>
        <WhenFields {...fields} />
        <RepeatFields {...fields} />
        {!forAnAgent && instruction}
        <div className="grid gap-4 sm:grid-cols-2">
          <AttendeesField {...fields} />
          <RemindersField {...fields} />
        </div>
        <Field label={t("location")}>
          <Input {...field("location")} />
        </Field>
        <Field label={t("description")}>
          <Textarea {...field("description")} rows={2} className="field-sizing-content max-h-60 min-h-14" />
        </Field>
        <Switch
          label={t("private")}
          hint={t("privateHint")}
          checked={draft.private}
          onChange={(on) => set({ private: on })}
        />
        <DialogFooter error={saving.error}>
          <Button type="submit" variant="primary" busy={saving.isPending}>
            {t(stale ? "saveAnyway" : "save")}
          </Button>
        </DialogFooter>
      </form>
      {leaving && (
        <ConfirmDialog
          danger
          title={t("discardChanges")}
          action={t("discard")}
          onConfirm={async () => edit(undefined)}
          onClose={() => setLeaving(false)}
        />
      )}
    </Dialog>
  );
}
