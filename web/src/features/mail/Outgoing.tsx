import { Pencil, RotateCw, Send } from "lucide-react";
import { type Mail, useAction } from "@/api";
import { Attachments } from "@/features/messages";
import { memberNamed } from "@/features/roster";
import { formatWhen } from "@/i18n/format";
import { useSeen } from "@/lib/seen";
import { Badge, Button, Notice, RefusalNotice, type Tone } from "@/ui";
import { Prose } from "@/ui/Prose";
import { DraftEditor, useEditing } from "./DraftEditor";
import { troubleInWords } from "./inboxWords";
import { Letter, Words } from "./Letter";
import { useMailboxes } from "./mailboxes";
import { t } from "./strings";

const TONES: Partial<Record<Mail["state"], Tone>> = { draft: "warn", sent: "ok", failed: "danger" };

export function Outgoing({ mail }: { mail: Mail }) {
  const { state, to, author, approved_by } = mail;
  const editing = useEditing(mail);
  const isOver = state === "replaced" || state === "discarded";
  if (isOver && !editing.edit) {
    return (
      <details className="mx-3 px-3 text-faint text-sm md:mx-5">
        <summary className="cursor-pointer">{t(`state_${state}`)}</summary>
        <Words text={mail.text} className="mt-1 border-l-2 pl-3" />
        <Attachments files={mail.attachments} />
      </details>
    );
  }
  const byWhom =
    author !== mail.agent
      ? t("writtenBy", { name: memberNamed(author ?? "").name })
      : approved_by && t(mail.edited ? "editedBy" : "approvedBy", { name: memberNamed(approved_by).name });
  return (
    <Letter
      mail={mail}
      label={t(state === "draft" ? "draftTo" : "mailTo", { to: to.join(", ") })}
      editing={!!editing.edit}
      marks={state !== "received" && <Badge tone={TONES[state]}>{t(`state_${state}`)}</Badge>}
      className={state === "draft" ? "border-warn/50 border-dashed" : undefined}
    >
      {editing.edit ? (
        <DraftEditor mail={mail} {...editing} edit={editing.edit} />
      ) : (
        <>
          <Words text={mail.text} />
          <Attachments files={mail.attachments} />
          {byWhom && <p className="text-faint text-xs">{byWhom}</p>}
          <Trouble mail={mail} />
          <Decision key={mail.version} mail={mail} onEdit={editing.begin} />
        </>
      )}
    </Letter>
  );
}

function Trouble({ mail: { state, problem, refused, delivered, next_try_at, attempts } }: { mail: Mail }) {
  if (!problem && Object.keys(refused).length === 0) return null;
  const saysMore =
    problem && !Object.keys(refused).some((address) => problem.message.includes(`${address} (`));
  return (
    <Notice tone={state === "failed" ? "danger" : "warn"}>
      {saysMore && <Prose>{troubleInWords(problem.code, problem.message)}</Prose>}{" "}
      {state === "queued" && next_try_at && t("nextTry", { count: attempts, when: formatWhen(next_try_at) })}
      {Object.entries(refused).map(([address, why]) => (
        <p key={address}>{t("refusedFor", { address, why })}</p>
      ))}
      {delivered.length > 0 && <p>{t("reached", { to: delivered.join(", ") })}</p>}
    </Notice>
  );
}

/** Why a draft waits, and whether it could leave at all. */
export function WhyItWaits({ mail: { agent, waits_because } }: { mail: Mail }) {
  const mailbox = useMailboxes().data?.mailboxes.find((each) => each.agent === agent);
  const { name } = memberNamed(agent);
  return (
    <>
      {mailbox && !mailbox.way_out && (
        <Notice tone="warn">
          <Prose>{t("noWayOut")}</Prose>
        </Notice>
      )}
      {waits_because && <p className="text-faint text-xs">{t(`waits_${waits_because}`, { name })}</p>}
    </>
  );
}

function Decision({ mail, onEdit }: { mail: Mail; onEdit: () => void }) {
  const { id, version, state, problem, delivered } = mail;
  const approving = useAction("mail_approve");
  const retrying = useAction("mail_retry");
  const discarding = useAction("mail_discard");
  // A revised draft can take the place of the one that was being aimed at.
  const seen = useSeen();
  const isDraft = state === "draft";
  if (!isDraft && state !== "failed" && !(state === "queued" && problem)) return null;
  return (
    <>
      {isDraft && <WhyItWaits mail={mail} />}
      <RefusalNotice error={approving.error ?? retrying.error ?? discarding.error} />
      <div className="flex flex-wrap gap-2">
        {isDraft ? (
          <Button
            variant="primary"
            icon={Send}
            disabled={!seen}
            busy={approving.isPending}
            onClick={() => approving.mutate({ mail: id, version })}
          >
            {t("send")}
          </Button>
        ) : (
          <Button icon={RotateCw} busy={retrying.isPending} onClick={() => retrying.mutate({ mail: id })}>
            {t("retry")}
          </Button>
        )}
        {state !== "queued" && delivered.length === 0 && (
          <Button icon={Pencil} onClick={onEdit}>
            {t("edit")}
          </Button>
        )}
        <Button variant="ghost" busy={discarding.isPending} onClick={() => discarding.mutate({ mail: id })}>
          {t(state === "queued" || delivered.length > 0 ? "giveUp" : "discard")}
        </Button>
      </div>
    </>
  );
}
