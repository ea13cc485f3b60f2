import { strings } from "@/i18n";
import { formatShortDate } from "@/i18n/format";

const t = strings("nudges", {
  en: { due: "{{name}} is due on {{day}}", stalled: "{{name}} has not moved for 3 days" },
  zh: { due: "{{name}} 的截止日期是 {{day}}", stalled: "{{name}} 已经 3 天没有进展" },
});

export const nudgeInWords = (cause: string | null | undefined, { name = "", due }: Record<string, string>) =>
  cause === "due" ? t("due", { name, day: formatShortDate(`${due}T00:00`) }) : t("stalled", { name });
