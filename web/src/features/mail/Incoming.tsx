import { ShieldAlert, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Mail, useAction } from "@/api";
import { Attachments } from "@/features/messages";
import { useMember } from "@/features/roster";
import { Badge, Button, Notice, toastRefusal } from "@/ui";
import { HtmlFrame } from "./HtmlFrame";
import { Letter, WordsAndQuote } from "./Letter";
import { t } from "./strings";

export function Incoming({ mail, children }: { mail: Mail; children: ReactNode }) {
  const { id, html, inline, set_aside, robot, sender } = mail;
  const { name } = useMember(mail.agent);
  const [plain, setPlain] = useState(false);
  const waking = useAction("mail_wake", { onError: toastRefusal });
  const label = t("mailFrom", { sender });
  return (
    <Letter mail={mail} label={label} marks={<Standing mail={mail} />}>
      {html && !plain ? (
        <HtmlFrame title={label} html={html} pictures={inline} />
      ) : (
        <WordsAndQuote text={mail.text} />
      )}
      {html && (
        <p className="-mt-1.5 text-faint text-xs">
          {t(plain ? "plainHint" : "htmlHint", { name })}{" "}
          <button type="button" onClick={() => setPlain(!plain)} className="link">
            {t(plain ? "showHtml" : "showPlain")}
          </button>
        </p>
      )}
      <Attachments files={mail.attachments} />
      {set_aside && (
        <Notice>
          <div className="flex flex-wrap items-start gap-2">
            <p className="min-w-48 flex-1">{t(`aside_${set_aside}`, { name, mark: robot ?? "" })}</p>
            <Button size="sm" busy={waking.isPending} onClick={() => waking.mutate({ mail: id })}>
              {t("wake", { name })}
            </Button>
          </div>
        </Notice>
      )}
      {children}
    </Letter>
  );
}

export function Standing({ mail: { trusted, authenticated } }: { mail: Mail }) {
  const standing = trusted ? "trusted" : authenticated ? "verified" : "unverified";
  return (
    <Badge tone={trusted ? "ok" : authenticated ? "neutral" : "warn"} title={t(`${standing}Hint`)}>
      {authenticated ? <ShieldCheck /> : <ShieldAlert />}
      {t(standing)}
    </Badge>
  );
}
