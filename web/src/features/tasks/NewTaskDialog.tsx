import { useNavigate } from "@tanstack/react-router";
import { type KeyboardEvent, useState } from "react";
import { type Attachment, useAction, useVerb } from "@/api";
import { Referring } from "@/features/documents/Referring";
import { useProjects } from "@/features/projects";
import { useMember } from "@/features/roster";
import { submitting, useForm } from "@/lib/form";
import { isComposing } from "@/lib/keys";
import { Button, Dialog, DialogActions, Input, RefusalNotice, Textarea } from "@/ui";
import { Attaching, useAttaching } from "./Attaching";
import type { Fields } from "./choices";
import { announceCreated } from "./creating";
import type { NewTask } from "./overlay";
import {
  AssigneePicker,
  DependenciesPicker,
  DuePicker,
  LabelsPicker,
  ParentPicker,
  PriorityPicker,
  TaskProjectPicker,
} from "./pickers";
import { t } from "./strings";
import { DEFAULT_PRIORITY } from "./words";

const BLANK: Omit<Fields, "project"> = {
  assignee: null,
  for_crew: false,
  priority: DEFAULT_PRIORITY,
  labels: [],
  due: null,
  depends_on: [],
  parent: null,
};

/** What was written when the dialog last closed, so that a stray Esc loses nothing. */
const NOTHING = { title: "", description: "", criteria: "", files: [] as Attachment[] };
let unsent = NOTHING;

export function NewTaskDialog({ preset, onClose }: { preset: NewTask; onClose: () => void }) {
  const { values, set, field } = useForm({
    title: unsent.title,
    description: unsent.description,
    ...BLANK,
    ...preset,
  });
  const [criteria, setCriteria] = useState(preset.criteria?.join("\n") ?? unsent.criteria);
  const attaching = useAttaching(unsent.files);
  const parent = useVerb("worklist_get", { task: values.parent ?? "" }, { enabled: !!values.parent }).data;
  const hasProjects = useProjects().length > 0;
  const forAnAgent = useMember(values.assignee ?? "").kind === "agent" || values.for_crew;
  const navigate = useNavigate();
  const creation = useAction("worklist_create", {
    onSuccess: (task) => {
      unsent = NOTHING;
      onClose();
      announceCreated(task, navigate);
    },
  });

  function create(draft: boolean) {
    if (creation.isPending || attaching.busy) return;
    const lines = criteria.split("\n").filter((line) => line.trim());
    creation.mutate({ ...values, criteria: lines, attachments: attaching.files.map(({ id }) => id), draft });
  }

  function leave() {
    unsent = { title: values.title, description: values.description, criteria, files: attaching.files };
    onClose();
  }

  function onKeyDown(event: KeyboardEvent<HTMLFormElement>) {
    if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey) || isComposing(event)) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }

  // Until one is chosen, the server takes the parent's project.
  const project = values.project === undefined ? (parent?.project ?? null) : values.project;
  const picker = { task: { ...values, project }, onChange: set };
  return (
    <Dialog wide title={t(preset.parent ? "newSubtask" : "newTask")} onClose={leave}>
      <form
        onSubmit={submitting(() => create(!!preset.draft))}
        onKeyDown={onKeyDown}
        onPaste={({ clipboardData }) => attaching.add(clipboardData.files)}
        className="flex flex-col gap-3"
      >
        <Input
          required
          maxLength={300}
          aria-label={t("title")}
          placeholder={t("titleHint")}
          {...field("title")}
          className="not-touch:h-9! font-medium"
        />
        <Referring
          rows={5}
          aria-label={t("description")}
          placeholder={t("descriptionHint")}
          {...field("description")}
        />
        <Textarea
          rows={2}
          aria-label={t("criteria")}
          placeholder={t("criteriaHint")}
          value={criteria}
          onChange={(event) => setCriteria(event.target.value)}
        />
        <div className="flex flex-wrap gap-1.5">
          <AssigneePicker {...picker} />
          {hasProjects && <TaskProjectPicker {...picker} />}
          <PriorityPicker {...picker} />
          <LabelsPicker {...picker} />
          <DuePicker {...picker} />
          <DependenciesPicker {...picker} />
          <ParentPicker {...picker} />
        </div>
        {hasProjects && forAnAgent && !project && <p className="text-soft text-xs">{t("noProjectHint")}</p>}
        <div className="flex items-start gap-3">
          <Attaching {...attaching} />
          {!values.parent && !values.message && (
            <label
              title={t("privateHint")}
              className="flex h-7 touch:h-11 items-center gap-1.5 text-sm text-soft"
            >
              <input
                type="checkbox"
                checked={!!values.private}
                onChange={({ target }) => set({ private: target.checked || undefined })}
                className="accent-accent"
              />
              {t("private")}
            </label>
          )}
        </div>
        <RefusalNotice error={creation.error} />
        <DialogActions>
          {!preset.draft && (
            <Button
              disabled={!values.title.trim() || creation.isPending || attaching.busy}
              onClick={() => create(true)}
            >
              {t("saveDraft")}
            </Button>
          )}
          <Button type="submit" variant="primary" disabled={attaching.busy} busy={creation.isPending}>
            {t(preset.draft ? "saveDraft" : "create")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
