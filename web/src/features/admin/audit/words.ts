import type { AuditEntry } from "@/api";
import { formatList, formatNumber } from "@/i18n/format";
import { t, wordIf } from "./strings";

export function entryInWords({ action, actor, subject, refusal, details }: AuditEntry): string {
  // By handle, since anyone can take another's name.
  const values = { who: `@${actor}`, subject };
  if (refusal) return subject ? t("failedAs", values) : t("failedAsNobody");
  if (action === "budget_monthly" && !subject) return t("workspaceCap", values);
  if (action === "approval_decide" && details.decision === "deny") return t("denied", values);
  return wordIf(action, values) ?? t("called", { ...values, action });
}

const fieldInWords = (name: string) => wordIf(`field_${name}`) ?? name.replaceAll("_", " ");

// Any other text is a name, and stays as it was typed.
const CHOICES = ["role", "mode", "autonomy", "decision", "risk", "accept", "publish"];

function valueInWords(name: string, value: unknown): string {
  if (value === null || (Array.isArray(value) && !value.length)) return t("none");
  if (Array.isArray(value)) return formatList(value.map(String));
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  if (typeof value === "number") return formatNumber(value, { maximumFractionDigits: 6 });
  return (CHOICES.includes(name) && wordIf(`value_${value}`)) || String(value);
}

export function detailsInWords({ refusal, details: { also, ...shown } }: AuditEntry): string {
  if (refusal) return wordIf(`why_${refusal}`) ?? refusal;
  const parts = Object.entries(shown).map(([name, value]) =>
    t("setting", { name: fieldInWords(name), value: valueInWords(name, value) }),
  );
  if (Array.isArray(also)) parts.push(t("also", { names: formatList(also.map(fieldInWords)) }));
  return parts.join(" · ");
}
