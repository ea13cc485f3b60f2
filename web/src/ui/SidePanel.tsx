import clsx from "clsx";
import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { useReturnFocus } from "@/lib/focus";
import { isComposing } from "@/lib/keys";
import { useClosePanel } from "@/lib/panels";
import { IconButton } from "./Button";
import { t } from "./strings";

interface SidePanelProps {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  /** The children do their own padding and scrolling. */
  bare?: boolean;
  /** For one that a page opens itself. */
  onClose?: () => void;
  children: ReactNode;
}

/** Beside the page on a wide screen, and in its place on a narrow one. Escape closes it. */
export function SidePanel({ title, subtitle, actions, bare, onClose, children }: SidePanelProps) {
  const closePanel = useClosePanel();
  const close = onClose ?? closePanel;
  const panel = useRef<HTMLElement>(null);
  const returnFocus = useReturnFocus();

  useEffect(() => {
    if (!panel.current?.contains(document.activeElement)) panel.current?.focus();
    return returnFocus;
  }, [returnFocus]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && !event.defaultPrevented && !isComposing(event)) close();
  }

  return (
    <aside
      ref={panel}
      aria-label={title}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      className="absolute inset-0 z-20 flex flex-col bg-surface outline-none lg:static lg:w-[clamp(22rem,32vw,32rem)] lg:shrink-0 lg:border-l"
    >
      <div className="flex h-12 touch:h-13 shrink-0 items-center gap-2 border-b pr-2 pl-4 md:pr-3">
        <h2 className="truncate font-semibold">{title}</h2>
        <span className="min-w-0 flex-1 truncate text-faint text-sm">{subtitle}</span>
        {actions}
        <IconButton icon={X} label={t("close")} onClick={close} />
      </div>
      <div
        tabIndex={bare ? undefined : 0}
        className={clsx(
          "relative flex min-h-0 flex-1 flex-col",
          !bare && "gap-5 overflow-y-auto p-4 -outline-offset-2",
        )}
      >
        {children}
      </div>
    </aside>
  );
}
