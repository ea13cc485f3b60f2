import { call, type Mail } from "@/api";
import { Notice } from "@/ui";
import { asSent, MailForm, type Typed } from "./MailForm";
import { rememberMail } from "./state";
import { t } from "./strings";
import { useUnsent } from "./unsent";

/** `version` is the one that the editing began from. */
type Edit = Typed & { version: number };

export function useEditing({ id, version, to, cc, subject, text, attachments }: Mail) {
  const [edit, keep] = useUnsent<Edit>(id);
  const fresh = { version, to: to.join(", "), cc: cc.join(", "), subject, text, files: attachments };
  return { edit, keep, begin: () => keep(edit ?? fresh) };
}

interface DraftEditorProps {
  mail: Mail;
  edit: Edit;
  keep: ReturnType<typeof useEditing>["keep"];
}

export function DraftEditor({ mail, edit, keep }: DraftEditorProps) {
  const change = (some: Partial<Edit>) => keep((now) => now && { ...now, ...some });

  async function submit(send: boolean) {
    const saved = await call("mail_edit", { mail: mail.id, version: edit.version, ...asSent(edit) });
    change({ version: saved.version });
    rememberMail(saved);
    if (send) await call("mail_approve", { mail: mail.id, version: saved.version });
    keep(undefined);
  }

  return (
    <MailForm typed={edit} onChange={change} onSubmit={submit} onCancel={() => keep(undefined)}>
      {["replaced", "discarded", "sent"].includes(mail.state) ? (
        <Notice tone="warn">{t("overtaken")}</Notice>
      ) : (
        mail.version > edit.version && (
          <Notice tone="warn">
            {t("changedElsewhere")}{" "}
            <button
              type="button"
              onClick={() => change({ version: mail.version })}
              className="font-medium underline"
            >
              {t("keepMine")}
            </button>
          </Notice>
        )
      )}
    </MailForm>
  );
}
