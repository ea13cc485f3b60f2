import { type Bot, type BotLink, onEvent, onReconnect, refresh, useVerb } from "@/api";

export const listAgain = () => refresh("bot_list");
onEvent("bots.changed", listAgain);
onReconnect(listAgain);

export const useBots = () => useVerb("bot_list", {}, { select: ({ bots }) => bots });

export type Platform = Bot["platform"];

export const PLATFORMS = {
  telegram: { title: "Telegram", credentials: ["token"], setUpAt: "https://t.me/BotFather" },
  qq: { title: "QQ", credentials: ["app_id", "secret"], setUpAt: "https://q.qq.com" },
} as const satisfies Record<Platform, unknown>;

/** As the platform writes it. */
export const nameOf = ({ platform, name }: Bot) => (platform === "telegram" ? `@${name}` : name);

/** QQ tells no name, only a long id. */
export const accountOf = ({ name, account }: BotLink) =>
  name || (account.length > 16 ? `${account.slice(0, 8)}…` : account);
