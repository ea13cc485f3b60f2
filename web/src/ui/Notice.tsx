import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { explain } from "@/i18n/refusals";
import { useServerWords } from "@/i18n/serverWords";
import { TONES, type Tone } from "./Badge";
import { Prose } from "./Prose";
import { t } from "./strings";

const ICONS = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  className?: string;
  children: ReactNode;
}

export function Notice({ tone = "neutral", className, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={clsx("flex gap-2 rounded-md px-3 py-2 text-sm", TONES[tone], className)}
    >
      <Icon className="mt-0.5" />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
    </div>
  );
}

interface RefusalProps {
  error: unknown;
  onRetry?: () => void;
  className?: string;
}

/** A failure in words, or nothing if there is none. */
export function RefusalNotice({ error, onRetry, className }: RefusalProps) {
  useServerWords();
  if (!error) return null;
  return (
    <Notice tone="danger" className={className}>
      <Prose>{explain(error)}</Prose>{" "}
      {onRetry && (
        <button
          type="button"
          onClick={() => onRetry()}
          className="reach font-medium underline underline-offset-2"
        >
          {t("retry")}
        </button>
      )}
    </Notice>
  );
}
