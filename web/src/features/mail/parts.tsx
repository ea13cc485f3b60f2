import { Link } from "@tanstack/react-router";
import { ArrowLeft, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { memberNamed } from "@/features/roster";
import { buttonClass, Tooltip } from "@/ui";
import { ofTheList } from "./address";
import { t } from "./strings";

const SQUARE = `${buttonClass({ variant: "ghost", size: "sm" })} w-7 px-0!`;

export const toSettings = (agent: string) =>
  ({ to: "/mail", search: (old: object) => ({ ...ofTheList(old), settings: agent }) }) as const;

export function SettingsLink({ agent }: { agent: string }) {
  const label = t("settingsOf", { name: memberNamed(agent).name });
  return (
    <Tooltip label={label}>
      <Link {...toSettings(agent)} aria-label={label} className={SQUARE}>
        <Settings />
      </Link>
    </Tooltip>
  );
}

/** Above whatever is open beside the list. */
export function PaneBar({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="flex min-h-12 shrink-0 items-center not-touch:gap-1 border-b px-2 py-1.5 md:pr-3">
      <Link to="/mail" search={ofTheList} aria-label={t("back")} className={SQUARE}>
        <ArrowLeft />
      </Link>
      <h2 className="wrap-anywhere line-clamp-2 min-w-0 flex-1 font-semibold" title={title}>
        {title}
      </h2>
      {children}
    </div>
  );
}
