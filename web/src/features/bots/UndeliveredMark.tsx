import { Link } from "@tanstack/react-router";
import type { Bot, Undelivered } from "@/api";
import { inWords } from "@/i18n/refusals";
import { PLATFORMS } from "./state";
import { t } from "./strings";

export function UndeliveredMark({ bot, item }: { bot: Bot; item: Undelivered }) {
  return (
    <p className="wrap-anywhere my-0.5 text-faint text-xs">
      <Link
        to="/settings"
        search={{ tab: "bots" }}
        className="font-medium text-warn underline underline-offset-2"
      >
        {t("notDeliveredTo", { platform: PLATFORMS[bot.platform].title })}
      </Link>
      {` · ${item.waits ? t("waits") : inWords(item.reason)}`}
    </p>
  );
}
