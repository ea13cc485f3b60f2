import { ExternalLink } from "lucide-react";
import { useState } from "react";
import { type Bot, useAction } from "@/api";
import { isAdmin, useMe } from "@/features/roster";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, buttonClass, Dialog, DialogActions, Field, Input, RefusalNotice, Switch } from "@/ui";
import { Prose } from "@/ui/Prose";
import { listAgain, nameOf, PLATFORMS, type Platform } from "./state";
import { t } from "./strings";

/** The fields that a platform asks for, and what is in them. */
function useCredentials(platform: Platform) {
  const { values, field } = useForm({ token: "", app_id: "", secret: "" });
  const names = PLATFORMS[platform].credentials;
  return {
    credentials: Object.fromEntries(names.map((name) => [name, values[name].trim()])),
    fields: names.map((name, place) => (
      <Field key={name} label={t(name)} hint={name === "app_id" ? undefined : t("secretHint")}>
        <Input
          required
          autoFocus={place === 0}
          type={name === "app_id" ? "text" : "password"}
          autoComplete={name === "app_id" ? "off" : "new-password"}
          maxLength={500}
          {...VERBATIM}
          {...field(name)}
        />
      </Field>
    )),
  };
}

interface AddProps {
  platform: Platform;
  onAdded: (bot: Bot) => void;
  onClose: () => void;
}

export function AddBot({ platform, onAdded, onClose }: AddProps) {
  const me = useMe();
  const { credentials, fields } = useCredentials(platform);
  const [shared, setShared] = useState(false);
  const adding = useAction("bot_create", {
    onSuccess: async (bot) => {
      await listAgain();
      onClose();
      onAdded(bot);
    },
  });
  const { title, setUpAt } = PLATFORMS[platform];
  return (
    <Dialog title={t("add", { platform: title })} onClose={onClose}>
      <ol className="flex list-decimal flex-col gap-1.5 pl-5 text-sm text-soft">
        {([1, 2, 3] as const).map((step) => (
          <li key={step}>
            <Prose>{t(`${platform}Step${step}`)}</Prose>
          </li>
        ))}
      </ol>
      <a href={setUpAt} target="_blank" rel="noreferrer" className={`${buttonClass()} self-start`}>
        <ExternalLink />
        {t(`${platform}Open`)}
      </a>
      <form
        onSubmit={submitting(() => adding.mutate({ platform, credentials, shared }))}
        className="flex flex-col gap-4"
      >
        {fields}
        {isAdmin(me) && (
          <Switch label={t("share")} hint={t("shareHint")} checked={shared} onChange={setShared} />
        )}
        <RefusalNotice error={adding.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={adding.isPending}>
            {t("connect")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

export function ReplaceCredentials({ bot, onClose }: { bot: Bot; onClose: () => void }) {
  const { credentials, fields } = useCredentials(bot.platform);
  const saving = useAction("bot_update", { onSuccess: () => listAgain().then(onClose) });
  return (
    <Dialog
      title={t("replaceTitle", { name: nameOf(bot) })}
      description={<Prose>{t(`${bot.platform}Replace`)}</Prose>}
      onClose={onClose}
    >
      <form
        onSubmit={submitting(() => saving.mutate({ bot: bot.id, credentials }))}
        className="flex flex-col gap-4"
      >
        {fields}
        <RefusalNotice error={saving.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={saving.isPending}>
            {t("save")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
