import type { ReactNode } from "react";
import { TONES, type Tone } from "./Badge";

interface BannerProps {
  tone?: Tone;
  /** The words on its button, if it has one. */
  action?: string;
  onAction?: () => void;
  children: ReactNode;
}

/** A strip across the top of every page. */
export function Banner({ tone = "warn", action, onAction, children }: BannerProps) {
  return (
    <p
      role="status"
      className={`flex shrink-0 items-center justify-center gap-2 border-b px-3 py-1.5 text-xs md:text-sm ${TONES[tone]}`}
    >
      {children}
      {action && (
        <button
          type="button"
          onClick={onAction}
          className="reach shrink-0 font-medium underline underline-offset-2"
        >
          {action}
        </button>
      )}
    </p>
  );
}
