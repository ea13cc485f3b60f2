import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { type Bot, type BotLink, call, type Input, useAction } from "@/api";
import { useMembers } from "@/features/roster";
import { LANGUAGES } from "@/i18n";
import { formatWhen } from "@/i18n/format";
import { Badge, Button, buttonClass, ConfirmDialog, Field, RefusalNotice, Select, toastRefusal } from "@/ui";
import { Row, Rows } from "@/ui/Rows";
import { accountOf, listAgain, nameOf, PLATFORMS } from "./state";
import { t } from "./strings";

const FORWARDING = ["asked", "away", "always"] as const;

export function MyLink({ bot, link }: { bot: Bot; link: BotLink }) {
  const agents = useMembers().filter(({ kind, active }) => kind === "agent" && active);
  const saving = useAction("bot_configure", { onSuccess: listAgain });
  const choice = (name: Exclude<keyof Input<"bot_configure">, "bot">) => ({
    value: (saving.isPending && saving.variables[name]) || link[name] || "",
    onChange: ({ target }: { target: { value: string } }) =>
      saving.mutate({ bot: bot.id, [name]: target.value }),
  });
  return (
    <>
      <div className="flex items-center gap-2 border-t pt-3">
        <p className="wrap-anywhere min-w-0 flex-1 text-sm text-soft">
          {t("linkedAs", { account: accountOf(link) })}
        </p>
        <Unlink bot={bot} />
      </div>
      <div className="grid gap-3 sm:grid-cols-[1fr_1.6fr_0.8fr]">
        <Field label={t("agent")} hint={agents.length ? undefined : t("noAgents")}>
          <Select {...choice("agent")}>
            {!link.agent && (
              <option value="" disabled>
                {t("chooseAgent")}
              </option>
            )}
            {agents.map(({ handle, name }) => (
              <option key={handle} value={handle}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t("forward")}>
          <Select {...choice("forward")}>
            {FORWARDING.map((each) => (
              <option key={each} value={each}>
                {t(each)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t("language")}>
          <Select {...choice("language")}>
            {Object.entries(LANGUAGES).map(([tag, name]) => (
              <option key={tag} value={tag}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <RefusalNotice error={saving.error} />
      {link.undelivered.length > 0 && <Undelivered bot={bot} link={link} />}
    </>
  );
}

/** With no `member`, it is the viewer's own link. */
export function Unlink({ bot, member }: { bot: Bot; member?: string }) {
  const [asking, setAsking] = useState(false);
  const title = member ? t("unlinkMember", { member }) : t("unlinkTitle", { name: nameOf(bot) });
  return (
    <>
      <Button size="sm" aria-label={title} onClick={() => setAsking(true)}>
        {t("unlink")}
      </Button>
      {asking && (
        <ConfirmDialog
          danger
          title={title}
          description={t("unlinkHint", { platform: PLATFORMS[bot.platform].title })}
          action={t("unlink")}
          onConfirm={() => call("bot_unlink", { bot: bot.id, member }).finally(listAgain)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function Undelivered({ bot, link }: { bot: Bot; link: BotLink }) {
  const resending = useAction("bot_resend", { onSuccess: listAgain, onError: toastRefusal });
  const discarding = useAction("bot_discard", { onSuccess: listAgain, onError: toastRefusal });
  return (
    <div className="flex flex-col gap-2 border-t pt-3">
      <div className="flex flex-wrap items-center gap-2">
        <h4 className="flex-1 font-medium text-sm">{t("undelivered", { count: link.undelivered.length })}</h4>
        <Button size="sm" busy={resending.isPending} onClick={() => resending.mutate({ bot: bot.id })}>
          {t("resend")}
        </Button>
        <Button size="sm" busy={discarding.isPending} onClick={() => discarding.mutate({ bot: bot.id })}>
          {t("discard")}
        </Button>
      </div>
      <Rows>
        {link.undelivered.map(({ kind, room, text, reason, waits, created_at }) => (
          <Row
            key={`${created_at} ${text}`}
            title={text}
            badges={kind === "approval" && <Badge tone="warn">{t("approval")}</Badge>}
            detail={`${formatWhen(created_at)} · ${waits ? t("waits") : reason}`}
          >
            {room && (
              <Link to="/rooms/$room" params={{ room }} className={buttonClass({ size: "sm" })}>
                {t("read")}
              </Link>
            )}
          </Row>
        ))}
      </Rows>
    </div>
  );
}
