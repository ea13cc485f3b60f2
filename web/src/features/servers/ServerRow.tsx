import { Pencil, PlugZap, Trash2 } from "lucide-react";
import { useState } from "react";
import { call, type McpServer, useAction } from "@/api";
import { formatWhen } from "@/i18n/format";
import { inWords } from "@/i18n/refusals";
import { Badge, Button, ConfirmDialog, IconButton, Notice, RefusalNotice, Switch, toastRefusal } from "@/ui";
import { asLine } from "./commandLine";
import { ServerDialog } from "./ServerDialog";
import { t } from "./strings";

const TONES = { not_started: "neutral", connected: "ok", failed: "danger" } as const;

export function ServerRow({ server }: { server: McpServer }) {
  const { agent, name, details, enabled, state, tools } = server;
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => setDialog(undefined);
  const switching = useAction("mcpserver_update", { onError: toastRefusal });
  const testing = useAction("mcpserver_test");
  const facts = [t(server.risk), server.seen_at && t("seen", { when: formatWhen(server.seen_at) })];

  return (
    <li aria-label={name} className="flex flex-col gap-1.5 px-3 py-2.5">
      <div className="flex items-center gap-2">
        <span className="min-w-0 truncate font-medium">{name}</span>
        {!enabled && <Badge>{t("off")}</Badge>}
        {(enabled || state !== "not_started") && <Badge tone={TONES[state]}>{t(state)}</Badge>}
        {details && (
          <div className="ml-auto [&_label]:sr-only">
            <Switch
              label={t("use", { name })}
              checked={enabled}
              disabled={switching.isPending}
              onChange={(on) => switching.mutate({ agent, name, enabled: on })}
            />
          </div>
        )}
      </div>
      {details && (
        <code className="wrap-anywhere line-clamp-2 font-mono text-soft text-xs">
          {details.url || asLine([details.command, ...details.args])}
        </code>
      )}
      <p className="text-faint text-xs">{facts.filter(Boolean).join(" · ")}</p>
      {details && state === "failed" && (
        <Notice tone="warn">
          {inWords(details.problem)}
          {details.stderr && (
            <pre className="mt-1.5 max-h-40 overflow-y-auto whitespace-pre-wrap font-mono text-xs">
              {details.stderr}
            </pre>
          )}
        </Notice>
      )}
      {tools.length > 0 && (
        <details className="text-sm">
          <summary className="cursor-pointer text-soft">{t("tools", { count: tools.length })}</summary>
          <p className="wrap-anywhere mt-1 font-mono text-faint text-xs">{tools.join(", ")}</p>
        </details>
      )}
      <RefusalNotice error={testing.error} />
      {details && (
        <div className="flex items-center gap-1">
          <Button
            size="sm"
            icon={PlugZap}
            busy={testing.isPending}
            onClick={() => testing.mutate({ agent, name })}
            className="mr-auto"
          >
            {t("test")}
          </Button>
          <IconButton icon={Pencil} label={t("edit", { name })} onClick={() => setDialog("edit")} />
          <IconButton icon={Trash2} label={t("removeNamed", { name })} onClick={() => setDialog("remove")} />
        </div>
      )}
      {dialog === "edit" && <ServerDialog agent={agent} server={server} onClose={close} />}
      {dialog === "remove" && (
        <ConfirmDialog
          danger
          title={t("removeNamed", { name })}
          description={t("removeHint")}
          action={t("remove")}
          onConfirm={() => call("mcpserver_remove", { agent, name })}
          onClose={close}
        />
      )}
    </li>
  );
}
