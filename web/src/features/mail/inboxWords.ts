// Apart from the page's strings, since a notification is worded before any page of mail has loaded.

import type { InboxItem } from "@/api";
import { memberNamed } from "@/features/roster";
import { language, strings } from "@/i18n";
import { translated } from "@/i18n/refusals";

const t = strings("mailItems", {
  en: {
    mail_draft: "{{name}} has a draft for {{to}}",
    mail_failed: "{{name}}’s mail to {{to}} has not left",
    mail_over_budget: "{{name}} has mail over its budget",
    imap_failing: "{{name}} cannot fetch mail from {{address}}",
    mail_skipped: "A mail for {{name}} was not taken",
    overBudget: "It was kept, and woke nobody. Read it in the mailbox, or raise the budget.",
    skipped: "“{{subject}}” from {{sender}} stays in {{address}}. Read it there.",
    too_large: "It is too large.",
    mailbox_full: "The mailbox was full.",
  },
  zh: {
    mail_draft: "{{name}} 有一封写给 {{to}} 的草稿",
    mail_failed: "{{name}} 发给 {{to}} 的邮件没有发出",
    mail_over_budget: "{{name}} 有邮件超出了额度",
    imap_failing: "{{name}} 无法从 {{address}} 收信",
    mail_skipped: "发给 {{name}} 的一封邮件未能收取",
    overBudget: "邮件已保留，但没有唤醒智能体。请到邮箱里查看，或调高额度。",
    skipped: "{{sender}} 的“{{subject}}”仍留在 {{address}}，请到那里查看。",
    too_large: "邮件太大。",
    mailbox_full: "当时邮箱已满。",
  },
});

// For a sentence that is not known, which follows as it came.
const TROUBLES_IN_CHINESE: Record<string, string> = {
  no_way_out: "还没有设置发信方式。",
  mailbox_off: "邮箱已关闭。",
  unreachable: "连不上邮件服务器。",
  sign_in: "邮件服务器不接受这个账号。",
  login_refused: "邮件服务器不接受这个用户名或密码。",
  refused: "邮件服务器拒收了它。",
  deferred: "邮件服务器要求稍后再试。",
  restored: "Crewroom 是从备份恢复的，这封邮件可能已经发出。",
  file_missing: "有附件已不存在。",
  bad_certificate: "邮件服务器的证书无效。",
  no_tls: "邮件服务器不支持这种加密方式。",
  private_host: "不允许连接内网地址。",
  no_such_folder: "没有这个文件夹。",
};

export function troubleInWords(code: string | null | undefined, message: string): string {
  const cause = language() === "zh" && TROUBLES_IN_CHINESE[code ?? ""];
  return translated(message) ?? (cause ? `${cause}（${message}）` : message);
}

export const whySkipped = (code?: string | null) => t(code === "mailbox_full" ? code : "too_large");

const KINDS = ["mail_draft", "mail_failed", "mail_over_budget", "imap_failing", "mail_skipped"] as const;

export function mailTitleOf({ kind, member, values: { to, address = "" } }: InboxItem) {
  const known = KINDS.find((each) => each === kind);
  return known && t(known, { name: memberNamed(member ?? "").name, to: to || "…", address });
}

export function mailReasonOf({ kind, code, reason, values }: InboxItem): string {
  const { subject = "", sender = "", address = "" } = values;
  if (kind === "mail_skipped") return `${whySkipped(code)} ${t("skipped", { subject, sender, address })}`;
  return kind === "mail_over_budget" ? t("overBudget") : troubleInWords(code, reason ?? "");
}
