import { useState } from "react";
import { type Plan, type Task, useAction } from "@/api";
import { capabilitiesIn } from "@/features/agents/capabilities";
import { Referring } from "@/features/documents/Referring";
import { rememberTask, taskName } from "@/features/tasks";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Dialog, DialogFooter, Field, Input, Textarea } from "@/ui";
import { t } from "./strings";

interface TaskDialogProps {
  plan: Plan;
  /** The one to change, with its whole description. Without it, one is added. */
  task?: Task;
  onAdded?: (task: Task) => void;
  onClose: () => void;
}

const linesIn = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

export function TaskDialog({ plan, task, onAdded, onClose }: TaskDialogProps) {
  const [before] = useState({
    title: task?.title ?? "",
    description: task?.description ?? "",
    criteria: task?.criteria.join("\n") ?? "",
    files: task?.files.join("\n") ?? "",
    capabilities: task?.capabilities.join(", ") ?? "",
  });
  const { values, field } = useForm(before);

  function onSuccess(saved: Task) {
    rememberTask(saved);
    onClose();
    onAdded?.(saved);
  }
  const adding = useAction("plan_add", { onSuccess });
  const updating = useAction("worklist_update", { onSuccess });

  function save() {
    const terms = {
      ...values,
      criteria: linesIn(values.criteria),
      files: linesIn(values.files),
      capabilities: capabilitiesIn(values.capabilities),
    };
    if (!task) return adding.mutate({ ...terms, plan: plan.id });
    // What was not touched may have been changed by someone else meanwhile.
    const touched = (Object.keys(terms) as (keyof typeof terms)[]).filter(
      (name) => values[name] !== before[name],
    );
    updating.mutate({ ...Object.fromEntries(touched.map((name) => [name, terms[name]])), task: task.id });
  }

  const runs = task ? task.state !== "draft" : plan.state === "approved";
  return (
    <Dialog
      wide
      title={task ? t("editTitle", { task: taskName(task) }) : t("addTask")}
      description={runs && t(task ? "amendsTask" : "startsAtOnce")}
      onClose={onClose}
    >
      <form onSubmit={submitting(save)} className="flex flex-col gap-4">
        <Field label={t("title")}>
          <Input required maxLength={300} {...field("title")} />
        </Field>
        <Field label={t("description")}>
          <Referring rows={5} maxLength={64_000} {...field("description")} />
        </Field>
        <div className="grid gap-3 sm:grid-cols-2">
          <Field label={t("criteria")} hint={t("onePerLine")}>
            <Textarea {...field("criteria")} />
          </Field>
          <Field label={t("files")} hint={t("filesHint")}>
            <Textarea {...VERBATIM} className="font-mono" {...field("files")} />
          </Field>
        </div>
        <Field label={t("capabilities")} hint={t("capabilitiesHint")}>
          <Input {...field("capabilities")} />
        </Field>
        <DialogFooter error={adding.error ?? updating.error}>
          <Button type="submit" variant="primary" busy={adding.isPending || updating.isPending}>
            {t(task ? "save" : "add")}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
