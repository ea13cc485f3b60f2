import { Link, useLocation } from "@tanstack/react-router";
import clsx from "clsx";
import { Ellipsis, Pin } from "lucide-react";
import { useState } from "react";
import { useNeedsMeCount } from "@/features/inbox";
import { useUnreadMail } from "@/features/mail/mailboxes";
import { shortcut } from "@/lib/keys";
import { Count, Popover } from "@/ui";
import { useDestinations } from "./destinations";
import { ANY_SEARCH, ICON, ROW, usePreferences } from "./rows";
import { t } from "./strings";

type Destination = ReturnType<typeof useDestinations>[number];

const PINNED_AT_FIRST: string[] = ["needsMe", "board", "calendar", "agents"];

/** The pinned pages, the open one and any with something new. The rest are under More. */
export function Pages() {
  const all = useDestinations();
  const path = useLocation({ select: ({ pathname }) => pathname });
  const [chosen, choose] = usePreferences();
  const [open, setOpen] = useState(false);
  const counts: Record<string, number> = { needsMe: useNeedsMeCount(), mail: useUnreadMail() };
  const isPinned = (name: string) => chosen[name] ?? PINNED_AT_FIRST.includes(name);

  function linkTo({ to, name, icon: Icon }: Destination) {
    const [count = 0, urgent] = [counts[name], name === "needsMe"];
    return (
      <Link
        key={to}
        to={to}
        title={urgent ? shortcut("I") : undefined}
        activeOptions={ANY_SEARCH}
        onClick={() => setOpen(false)}
        className={`${ROW} text-soft`}
      >
        <Icon className={ICON} />
        <span className="flex-1">{t(name)}</span>
        {count > 0 && (
          <Count urgent={urgent} value={count} label={t(urgent ? "waiting" : "unread", { count })} />
        )}
      </Link>
    );
  }

  const more = (
    <button type="button" className={`${ROW} text-soft aria-expanded:bg-active`}>
      <Ellipsis className={ICON} />
      {t("more")}
    </button>
  );
  return (
    <div className="flex flex-col gap-px">
      {all.filter(({ to, name }) => isPinned(name) || counts[name] || path.startsWith(to)).map(linkTo)}
      <Popover
        trigger={more}
        label={t("more")}
        open={open}
        onOpenChange={setOpen}
        className="w-(--radix-popper-anchor-width) p-1"
      >
        {all.map((page) => (
          <div key={page.to} className="flex">
            {linkTo(page)}
            <button
              type="button"
              aria-label={t("pin", { name: t(page.name) })}
              title={t("pin", { name: t(page.name) })}
              aria-pressed={isPinned(page.name)}
              onClick={() => choose(page.name, !isPinned(page.name))}
              className="grid w-7 touch:w-11 shrink-0 place-items-center rounded-md text-faint -outline-offset-2 hover:bg-hover aria-pressed:text-accent"
            >
              <Pin className={clsx("size-3.5", isPinned(page.name) ? "fill-current" : "opacity-60")} />
            </button>
          </div>
        ))}
      </Popover>
    </div>
  );
}
