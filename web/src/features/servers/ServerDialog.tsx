import { type McpServer, useAction } from "@/api";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Dialog, DialogFooter, Field, Input, Select } from "@/ui";
import { Choices } from "@/ui/Choices";
import { asLine, asWords } from "./commandLine";
import { asValues, SecretFields, storedSecrets } from "./SecretFields";
import { t } from "./strings";

const RISKS = ["safe", "normal", "dangerous", "always_confirm"] as const;
const TRANSPORTS = ["stdio", "http"] as const;

interface ServerDialogProps {
  agent: string;
  /** The one to change. Without it, a new one is made. */
  server?: McpServer;
  onClose: () => void;
}

export function ServerDialog({ agent, server, onClose }: ServerDialogProps) {
  const details = server?.details;
  const { values, set, field } = useForm({
    name: server?.name ?? "",
    transport: server?.transport ?? "stdio",
    line: details?.command ? asLine([details.command, ...details.args]) : "",
    url: details?.url ?? "",
    env: storedSecrets(details?.env),
    headers: storedSecrets(details?.headers),
    risk: server?.risk ?? "dangerous",
    seconds: `${server?.timeout_seconds ?? 120}`,
  });
  const saving = useAction(server ? "mcpserver_update" : "mcpserver_create", { onSuccess: onClose });
  const { name, transport, url, risk } = values;
  const words = asWords(values.line);
  const kind = transport === "stdio" ? "env" : "headers";

  function save() {
    const [command, ...args] = words ?? [];
    const target =
      transport === "stdio"
        ? { command, args, env: asValues(values.env) }
        : { url, headers: asValues(values.headers) };
    saving.mutate({ agent, name, ...target, risk, timeout_seconds: Number(values.seconds) });
  }

  return (
    <Dialog
      wide
      title={server ? t("edit", { name }) : t("add")}
      description={t("nextTurn")}
      onClose={onClose}
    >
      <form onSubmit={submitting(save)} className="flex flex-col gap-4">
        {!server && (
          <Field label={t("name")} hint={t("nameHint")}>
            <Input required maxLength={24} placeholder="github" {...VERBATIM} {...field("name")} />
          </Field>
        )}
        <Choices
          label={t("transport")}
          value={transport}
          options={TRANSPORTS.map((value) => ({ value, label: t(value) }))}
          onChange={(chosen) => set({ transport: chosen })}
          className="grid-cols-2"
        />
        {transport === "stdio" ? (
          <Field label={t("command")} hint={t("commandHint")} error={words ? undefined : t("openQuote")}>
            <Input
              required
              placeholder="npx -y @modelcontextprotocol/server-filesystem ."
              className="font-mono"
              {...VERBATIM}
              {...field("line")}
            />
          </Field>
        ) : (
          <Field label={t("address")} hint={t("addressHint")}>
            <Input required inputMode="url" placeholder="https://…/mcp" {...VERBATIM} {...field("url")} />
          </Field>
        )}
        <SecretFields kind={kind} secrets={values[kind]} onChange={(secrets) => set({ [kind]: secrets })} />
        <div className="grid gap-4 sm:grid-cols-[2fr_1fr] sm:gap-3">
          <Field label={t("risk")} hint={t(`${risk}Hint`)}>
            <Select {...field("risk")}>
              {RISKS.map((each) => (
                <option key={each} value={each}>
                  {t(each)}
                </option>
              ))}
            </Select>
          </Field>
          <Field label={t("seconds")}>
            <Input required type="number" min={1} max={3600} {...field("seconds")} />
          </Field>
        </div>
        <DialogFooter error={saving.error}>
          <Button
            type="submit"
            variant="primary"
            disabled={transport === "stdio" && !words}
            busy={saving.isPending}
          >
            {t("save")}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
