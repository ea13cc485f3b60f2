import { type ImapAccount, refresh, useAction } from "@/api";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Dialog, DialogFooter, Field, Input, Select } from "@/ui";
import { PROVIDERS, providerOf } from "./providers";
import { t } from "./settingsStrings";

type Security = ImapAccount["security"];
const SECURITIES: Security[] = ["tls", "starttls", "none"];
const NO_SERVERS = { host: "", port: "", smtp_host: "", smtp_port: "" };

const formOf = (old?: ImapAccount | null) => ({
  address: old?.address ?? "",
  password: "",
  username: old && old.username !== old.address ? old.username : "",
  folder: old?.folder ?? "INBOX",
  authserv_id: old?.authserv_id ?? "",
  host: old?.host ?? "",
  port: String(old?.port ?? ""),
  security: old?.security ?? "tls",
  smtp_host: old?.smtp_host ?? "",
  smtp_port: String(old?.smtp_port ?? ""),
  smtp_security: old?.smtp_security ?? "tls",
});

interface ImapDialogProps {
  agent: string;
  account?: ImapAccount | null;
  onClose: () => void;
}

export function ImapDialog({ agent, account, onClose }: ImapDialogProps) {
  const { values, set, field } = useForm(formOf(account));
  const saving = useAction("imap_set", { gcTime: 0, onSuccess: () => refresh("imap_get").then(onClose) });
  const provider = PROVIDERS.find(({ servers }) => servers.host === values.host);

  function save() {
    const { password, username, authserv_id, port, smtp_host, smtp_port, smtp_security, ...rest } = values;
    saving.mutate({
      ...rest,
      agent,
      password: password || null,
      username: username || null,
      authserv_id: authserv_id || null,
      port: Number(port) || null,
      ...(smtp_host && { smtp_host, smtp_security, smtp_port: Number(smtp_port) || null }),
    });
  }

  const server = (label: "imap" | "smtp", prefix: "" | "smtp_") => (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-[1fr_7rem_9rem]">
      <Field
        label={t(`${label}Host`)}
        hint={label === "smtp" && t("smtpHostHint")}
        className="max-sm:col-span-2"
      >
        <Input
          required={!prefix}
          placeholder={`${label}.example.com`}
          {...VERBATIM}
          {...field(`${prefix}host`)}
        />
      </Field>
      <Field label={t(`${label}Port`)}>
        <Input type="number" min={1} max={65535} placeholder={t("usual")} {...field(`${prefix}port`)} />
      </Field>
      <Field label={t(`${label}Security`)}>
        <Select {...field(`${prefix}security`)}>
          {SECURITIES.map((each) => (
            <option key={each} value={each}>
              {t(`security_${each}`)}
            </option>
          ))}
        </Select>
      </Field>
    </div>
  );

  return (
    <Dialog wide title={t("connect")} description={t("connectHint")} onClose={onClose}>
      <form onSubmit={submitting(save)} className="flex flex-col gap-4">
        <div className="grid gap-3 sm:grid-cols-2">
          <Field label={t("address")}>
            <Input
              required
              inputMode="email"
              autoComplete="off"
              placeholder="scout@example.com"
              {...VERBATIM}
              value={values.address}
              onChange={({ target: { value } }) =>
                set({ address: value, ...(!values.host && providerOf(value)?.servers) })
              }
            />
          </Field>
          <Field label={t("provider")}>
            <Select
              value={provider?.name ?? ""}
              onChange={({ target }) =>
                set(PROVIDERS.find(({ name }) => name === target.value)?.servers ?? NO_SERVERS)
              }
            >
              {PROVIDERS.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
              <option value="">{t("otherProvider")}</option>
            </Select>
          </Field>
        </div>
        <Field
          label={t("password")}
          hint={account ? t("passwordKept") : provider && t("appPassword", { provider: provider.name })}
        >
          <Input type="password" required={!account} autoComplete="new-password" {...field("password")} />
        </Field>
        {server("imap", "")}
        {server("smtp", "smtp_")}
        <details open={!!account?.authserv_id}>
          <summary className="cursor-pointer font-medium text-sm text-soft">{t("moreOptions")}</summary>
          <div className="mt-3 grid gap-3 sm:grid-cols-2">
            <Field label={t("username")}>
              <Input placeholder={values.address} autoComplete="off" {...VERBATIM} {...field("username")} />
            </Field>
            <Field label={t("folder")}>
              <Input required {...VERBATIM} {...field("folder")} />
            </Field>
            <Field
              label={t("authserv")}
              hint={
                <>
                  {t("authservHint")}{" "}
                  {account?.suggested_authserv_id && t("authservSeen", { id: account.suggested_authserv_id })}
                </>
              }
              className="sm:col-span-2"
            >
              <Input {...VERBATIM} {...field("authserv_id")} />
            </Field>
          </div>
        </details>
        <DialogFooter error={saving.error}>
          <Button type="submit" variant="primary" busy={saving.isPending}>
            {t("testAndSave")}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
