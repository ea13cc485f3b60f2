import { Ellipsis, KeyRound, Link2, MessageCircle, Send, Trash2, Users } from "lucide-react";
import { useState } from "react";
import { type Bot, call } from "@/api";
import { useMember, useRoster } from "@/features/roster";
import { formatWhen } from "@/i18n/format";
import { inWords } from "@/i18n/refusals";
import { Badge, Button, ConfirmDialog, Dialog, IconButton, Menu, MenuItem, Notice } from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { ReplaceCredentials } from "./Credentials";
import { MyLink, Unlink } from "./MyLink";
import { listAgain, nameOf, PLATFORMS } from "./state";
import { t } from "./strings";

const TONES = { connecting: "neutral", connected: "ok", retrying: "warn", refused: "danger" } as const;
const ICONS = { telegram: Send, qq: MessageCircle };

export function BotCard({ bot, onLink }: { bot: Bot; onLink: () => void }) {
  const [open, setOpen] = useState<"credentials" | "people" | "removing">();
  const close = () => setOpen(undefined);
  const owner = useMember(bot.owner);
  const name = nameOf(bot);
  const platform = PLATFORMS[bot.platform].title;
  const Icon = ICONS[bot.platform];
  const whose = bot.shared ? t("shared") : bot.may_link ? t("yours") : t("theirs", { name: owner.name });
  return (
    <article aria-label={name} className="flex flex-col gap-3 rounded-lg border p-3">
      <div className="flex items-center gap-3">
        <Icon className="text-faint" />
        <div className="min-w-0 flex-1">
          <div className="flex items-center gap-2">
            <h3 className="truncate font-medium">{name}</h3>
            <Badge role="status" tone={TONES[bot.state]}>
              {t(bot.state)}
            </Badge>
          </div>
          <p className="text-faint text-sm">{`${platform} · ${whose}`}</p>
        </div>
        {bot.may_manage && (
          <Menu trigger={<IconButton icon={Ellipsis} label={t("manage", { name })} />}>
            <MenuItem icon={KeyRound} onSelect={() => setOpen("credentials")}>
              {t("replace")}
            </MenuItem>
            {bot.shared && (
              <MenuItem icon={Users} onSelect={() => setOpen("people")}>
                {t("people")}
              </MenuItem>
            )}
            <MenuItem danger icon={Trash2} onSelect={() => setOpen("removing")}>
              {t("remove")}
            </MenuItem>
          </Menu>
        )}
      </div>
      <Trouble bot={bot} onReplace={() => setOpen("credentials")} />
      {bot.link && <MyLink bot={bot} link={bot.link} />}
      {!bot.link && bot.may_link && (
        <div className="flex flex-wrap items-center gap-2 border-t pt-3">
          <p className="min-w-48 flex-1 text-sm text-soft">{t("notLinked", { platform })}</p>
          <Button variant="primary" icon={Link2} onClick={onLink}>
            {t("link")}
          </Button>
        </div>
      )}
      {open === "credentials" && <ReplaceCredentials bot={bot} onClose={close} />}
      {open === "people" && <People bot={bot} onClose={close} />}
      {open === "removing" && (
        <ConfirmDialog
          danger
          title={t("removeTitle", { name })}
          description={t("removeHint", { platform })}
          action={t("remove")}
          onConfirm={() => call("bot_delete", { bot: bot.id }).finally(listAgain)}
          onClose={close}
        />
      )}
    </article>
  );
}

function Trouble({ bot, onReplace }: { bot: Bot; onReplace: () => void }) {
  const { state, error, error_at } = bot;
  if (!error || !error_at) return null;
  if (state === "retrying") return <Notice tone="warn">{`${t("retryingHint")} ${error}`}</Notice>;
  if (state !== "refused") {
    return (
      <p className="text-faint text-xs">
        {t("lastError", { when: formatWhen(error_at), error: inWords(error) })}
      </p>
    );
  }
  return (
    <Notice tone="danger">
      {`${t("refusedHint")} ${inWords(error)} `}
      {bot.may_manage ? (
        <button type="button" onClick={onReplace} className="font-medium underline underline-offset-2">
          {t("replace")}
        </button>
      ) : (
        t("askAdmin")
      )}
    </Notice>
  );
}

function People({ bot, onClose }: { bot: Bot; onClose: () => void }) {
  const named = useRoster();
  return (
    <Dialog title={t("people")} description={t("peopleHint", { name: nameOf(bot) })} onClose={onClose}>
      {bot.linked.length === 0 && <NoRows>{t("nobody")}</NoRows>}
      <Rows>
        {bot.linked.map((handle) => (
          <Row key={handle} title={named(handle).name} detail={`@${handle}`}>
            <Unlink bot={bot} member={handle} />
          </Row>
        ))}
      </Rows>
    </Dialog>
  );
}
