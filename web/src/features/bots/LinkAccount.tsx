import { ExternalLink } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { type Bot, type LinkCode, useAction } from "@/api";
import { language } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { Button, buttonClass, CopyButton, Dialog, Loading, Notice, RefusalNotice } from "@/ui";
import { Prose } from "@/ui/Prose";
import { accountOf, nameOf, PLATFORMS } from "./state";
import { t } from "./strings";

const CODE_LASTS_MS = 10 * 60_000;

export function LinkAccount({ bot, onClose }: { bot: Bot; onClose: () => void }) {
  const platform = PLATFORMS[bot.platform].title;
  return (
    <Dialog title={t("linkTitle", { platform })} onClose={onClose}>
      {bot.link ? (
        <>
          <Notice tone="ok">{t("linkedAs", { account: accountOf(bot.link) })}</Notice>
          <p className="text-sm text-soft">
            <Prose>{t(`${bot.platform}Next`)}</Prose>
          </p>
          <Button autoFocus variant="primary" className="self-end" onClick={onClose}>
            {t("done")}
          </Button>
        </>
      ) : (
        <Asking bot={bot} />
      )}
    </Dialog>
  );
}

function Asking({ bot }: { bot: Bot }) {
  const [code, setCode] = useState<LinkCode>();
  const [error, setError] = useState<unknown>();
  const { mutate } = useAction("bot_code", {
    onMutate: () => setError(undefined),
    onSuccess: setCode,
    onError: setError,
  });
  const ask = () => mutate({ bot: bot.id, language: language() });
  // Each code cancels the one before, so two must never be on their way at once.
  const asked = useRef(false);
  useEffect(() => {
    if (!asked.current) ask();
    asked.current = true;
  });
  if (error) return <RefusalNotice error={error} onRetry={ask} />;
  return code ? <Code key={code.code} bot={bot} code={code} onRenew={ask} /> : <Loading />;
}

function Code({ bot, code, onRenew }: { bot: Bot; code: LinkCode; onRenew: () => void }) {
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(true), CODE_LASTS_MS);
    return () => clearTimeout(timer);
  }, []);
  if (expired) {
    return (
      <>
        <Notice tone="warn">{t("expired")}</Notice>
        <Button variant="primary" className="self-end" onClick={onRenew}>
          {t("newCode")}
        </Button>
      </>
    );
  }
  return (
    <>
      <p className="text-sm text-soft">{t(`${bot.platform}SendCode`, { name: nameOf(bot) })}</p>
      <div className="flex items-center justify-center gap-2 rounded-lg border bg-sunken py-3">
        <code className="select-all font-mono font-semibold text-xl tracking-widest">{code.code}</code>
        <CopyButton text={code.code} label={t("copyCode")} />
      </div>
      {code.url && (
        <a href={code.url} target="_blank" rel="noreferrer" className={buttonClass({ variant: "primary" })}>
          <ExternalLink />
          {t("openChat", { platform: PLATFORMS[bot.platform].title })}
        </a>
      )}
      <p className="text-faint text-xs">{t("codeHint", { time: formatTime(code.expires_at) })}</p>
      <Notice tone={bot.state === "connected" || bot.state === "connecting" ? "neutral" : "warn"}>
        {bot.state === "connected" || bot.state === "connecting" ? t("waiting") : t("cannotHear")}
      </Notice>
    </>
  );
}
