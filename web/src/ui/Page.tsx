import clsx from "clsx";
import { Menu } from "lucide-react";
import type { ReactNode } from "react";
import { setDrawer } from "@/lib/drawer";
import { useTitle, useWaiting } from "@/lib/title";
import { IconButton } from "./Button";
import { t } from "./strings";

/** The strip above every page. On a phone it holds the way back to the sidebar. */
export function TopBar({ children }: { children: ReactNode }) {
  const waiting = useWaiting();
  return (
    <div className="relative flex h-12 touch:h-13 shrink-0 items-center gap-2 touch:gap-1 border-b px-2 md:pr-3 md:pl-5">
      <IconButton
        icon={Menu}
        label={t("openSidebar")}
        onClick={() => setDrawer(true)}
        className="md:hidden"
      />
      {waiting && (
        <span
          className={clsx(
            "pointer-events-none absolute top-3 left-7.5 touch:left-9 size-2 rounded-full md:hidden",
            waiting === "urgent" ? "bg-signal" : "bg-faint",
          )}
        />
      )}
      {children}
    </div>
  );
}

interface PageProps {
  title: string;
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Page({ title, actions, wide, children }: PageProps) {
  useTitle(title);
  return (
    <>
      <TopBar>
        <h1 className="flex-1 truncate font-semibold">{title}</h1>
        {actions}
      </TopBar>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        <div
          className={clsx(
            "mx-auto flex min-h-full flex-col gap-6 p-4 md:p-8",
            wide ? "max-w-5xl" : "max-w-3xl",
          )}
        >
          {children}
        </div>
      </div>
    </>
  );
}

interface SectionProps {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, actions, children }: SectionProps) {
  return (
    <section aria-label={title} className="flex flex-col gap-3">
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center max-sm:gap-y-1">
        <h2 className="font-semibold">{title}</h2>
        {hint && <p className="row-start-2 text-faint text-sm max-sm:col-span-2">{hint}</p>}
        {actions && (
          <div
            className={clsx("col-start-2 row-start-1 ml-2 flex items-center gap-2", hint && "sm:row-end-3")}
          >
            {actions}
          </div>
        )}
      </div>
      {children}
    </section>
  );
}
