import type { Listing } from "@/api";
import { inWords } from "@/i18n/refusals";
import { Notice } from "@/ui";
import { Prose } from "@/ui/Prose";
import { t } from "./strings";

// The server words its advice for a room. Here, the reader is at that place already.
const DIRECTIONS = / in Settings, under Models|在“设置 › 模型”中/;

/** What a provider said when it was asked for its models. */
export function Verdict({ listing: { ok, problem, models } }: { listing: Listing }) {
  if (!ok) {
    return (
      <Notice tone="danger">
        <Prose>{t("failed", { problem: inWords(problem).replace(DIRECTIONS, "") })}</Prose>
      </Notice>
    );
  }
  return (
    <Notice tone="ok">
      {t("works", { count: models.length })}
      {models.length > 0 && (
        <ul
          aria-label={t("models")}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          tabIndex={0}
          className="mt-1 flex max-h-24 flex-wrap gap-x-4 overflow-y-auto font-mono text-xs leading-5"
        >
          {models.map((model) => (
            <li key={model}>{model}</li>
          ))}
        </ul>
      )}
    </Notice>
  );
}
