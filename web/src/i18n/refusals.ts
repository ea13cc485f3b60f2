import { Refusal } from "@/api/client";
import { language, strings } from "@/i18n";
import { useServerWords } from "./serverWords";

const t = strings("refusals", {
  en: {
    unreachable: "Crewroom's server cannot be reached. Check your connection, then try again.",
    unexpected: "Something went wrong: {{detail}}",
  },
  zh: {
    unreachable: "连不上 Crewroom 服务器。请检查网络后重试。",
    unexpected: "出错了：{{detail}}",
  },
});

const chinese = () => (language() === "zh" ? useServerWords.getState() : null);

/** The Chinese for a sentence of the server's, if that is the reader's language and the sentence is known. */
export const translated = (english: string) => chinese()?.sentence(english);

/** A sentence of the server's, in the reader's language. What it quotes stays as it came. */
export const inWords = (english: string) => translated(english) ?? english;

/** The details of an approval on a desktop. What follows their first line is the text to be typed. */
export const deedInWords = (detail: string) =>
  detail.replace(/^[^\n]+/, (deed) => chinese()?.desktopDeed(deed) ?? deed);

/** Any failure as a sentence. */
export function explain(error: unknown): string {
  if (!(error instanceof Refusal)) {
    return t("unexpected", { detail: error instanceof Error ? error.message : String(error) });
  }
  return error.reason === "unreachable" ? t("unreachable") : (chinese()?.refusal(error) ?? error.message);
}
