import { Link } from "@tanstack/react-router";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { type Plan, type Task, useAction } from "@/api";
import { toDocument } from "@/features/documents/address";
import { DocumentLink } from "@/features/documents/links";
import { Referring } from "@/features/documents/Referring";
import { Markdown } from "@/features/markdown";
import { useProject } from "@/features/projects";
import { roomTitle, useRoom } from "@/features/rooms";
import { useRoster } from "@/features/roster";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Dialog, DialogActions, Field, Input, RefusalNotice, Section } from "@/ui";
import { NoRows } from "@/ui/Rows";
import { Decision } from "./Standing";
import { hasEnded, rememberPlan } from "./state";
import { t } from "./strings";

export function Overview({ plan, tasks }: { plan: Plan; tasks: Task[] }) {
  const named = useRoster();
  const room = useRoom(plan.room);
  const project = useProject(plan.project);
  const [editing, setEditing] = useState(false);
  const { seq, thread } = plan.origin;
  return (
    <div className="flex flex-col gap-5 text-sm">
      <dl className="grid grid-cols-[auto_1fr] gap-x-5 gap-y-1.5 [&>dd]:wrap-anywhere [&>dt]:text-faint">
        <dt>{t("askedBy")}</dt>
        <dd>
          {named(plan.asker).name} ·{" "}
          <Link
            to="/rooms/$room"
            params={{ room: plan.room }}
            search={{ at: seq ?? undefined, thread: thread ?? undefined }}
            className="link reach"
          >
            {room && room.kind !== "direct" ? roomTitle(room) : t("inChat")}
          </Link>
        </dd>
        <dt>{t("plannedBy")}</dt>
        <dd>
          {named(plan.author).name}
          {plan.revision > 1 && ` · ${t("revision", { revision: plan.revision })}`}
        </dd>
        {project && (
          <>
            <dt>{t("project")}</dt>
            <dd>{project.name}</dd>
          </>
        )}
        {plan.state !== "proposed" && (
          <>
            <dt>{t("decision")}</dt>
            <dd>
              <Decision plan={plan} />
            </dd>
          </>
        )}
      </dl>
      <Section
        title={t("interfaces")}
        hint={t("interfacesHint")}
        actions={
          plan.state !== "rejected" &&
          !hasEnded(plan, tasks) && (
            <Button size="sm" icon={Pencil} aria-label={t("editPlan")} onClick={() => setEditing(true)}>
              {t("edit")}
            </Button>
          )
        }
      >
        {plan.document && (
          <p className="wrap-anywhere">
            <DocumentLink id={plan.document} />
          </p>
        )}
        {plan.interfaces ? <Markdown text={plan.interfaces} /> : <NoRows>{t("noInterfaces")}</NoRows>}
      </Section>
      {editing && <EditDialog plan={plan} onClose={() => setEditing(false)} />}
    </div>
  );
}

function EditDialog({ plan, onClose }: { plan: Plan; onClose: () => void }) {
  const { values, field } = useForm({ title: plan.title, interfaces: plan.interfaces });
  const saving = useAction("plan_update", {
    onSuccess(saved) {
      rememberPlan(saved);
      onClose();
    },
  });
  return (
    <Dialog
      wide
      title={t("editPlan")}
      description={plan.state === "approved" && !plan.document && t("amendsAll")}
      onClose={onClose}
    >
      <form
        onSubmit={submitting(() =>
          saving.mutate({ ...(plan.document ? { title: values.title } : values), plan: plan.id }),
        )}
        className="flex flex-col gap-4"
      >
        <Field label={t("title")}>
          <Input required maxLength={300} {...field("title")} />
        </Field>
        {plan.document ? (
          // Its editor merges with what others save meanwhile, which this field would overwrite.
          <Link {...toDocument(plan.document, { view: "edit" })} className="link reach w-fit text-sm">
            {t("editInterfaces")}
          </Link>
        ) : (
          <Field label={t("interfaces")}>
            <Referring
              {...VERBATIM}
              rows={12}
              maxLength={16_000}
              className="font-mono"
              {...field("interfaces")}
            />
          </Field>
        )}
        <RefusalNotice error={saving.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={saving.isPending}>
            {t("save")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
