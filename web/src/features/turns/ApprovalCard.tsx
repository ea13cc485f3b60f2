import clsx from "clsx";
import { ShieldAlert, ShieldQuestion } from "lucide-react";
import type { MouseEvent } from "react";
import { type Approval, type Input, useAction } from "@/api";
import { focusComposer } from "@/features/composer";
import { memberNamed, useMember } from "@/features/roster";
import { deedInWords } from "@/i18n/refusals";
import { isTouchScreen } from "@/lib/keys";
import { isMail } from "@/lib/lane";
import { Badge, Button, toastRefusal } from "@/ui";
import { Code } from "./Code";
import { rememberApproval } from "./state";
import { t } from "./strings";

/** Past this, its button would push Deny away from Allow. */
const LONG_KIND = 32;
const SHELLS = ["Bash", "shell", "shell_run"];
const EDITORS = ["Edit", "Write", "NotebookEdit", "edit", "fs_write", "fs_edit", "fs_move", "fs_delete"];

const isRisky = ({ risk }: Approval) => risk === "dangerous" || risk === "always_confirm";

// The guard asks about everything, however harmless.
const isForMail = ({ risk, room }: Approval) => risk === "always_confirm" && isMail(room);

export function wishInWords({ agent, tool }: Approval): string {
  if (tool === "desktop_observe" || tool === "desktop_act") return t(tool, { name: memberNamed(agent).name });
  const wish = SHELLS.includes(tool) ? "wantsShell" : EDITORS.includes(tool) ? "wantsEdit" : "wantsTool";
  return t(wish, { name: memberNamed(agent).name, tool });
}

export function ApprovalRisk({ approval }: { approval: Approval }) {
  if (!isRisky(approval)) return null;
  if (isForMail(approval)) return <Badge tone="warn">{t("forMail")}</Badge>;
  return <Badge tone="warn">{t(SHELLS.includes(approval.tool) ? "unsandboxed" : "risky")}</Badge>;
}

export function WhatRuns({ approval, className }: { approval: Approval; className?: string }) {
  const { tool, title, detail } = approval;
  const onDesktop = tool.startsWith("desktop_");
  const titled = !SHELLS.includes(tool) && detail && title !== tool && !onDesktop;
  return (
    <>
      {titled && (
        <p className="wrap-anywhere text-sm text-soft">{tool === "mail_read" ? t("noGuardHere") : title}</p>
      )}
      <Code
        text={onDesktop ? deedInWords(detail) : detail || title}
        label={t("whatRuns")}
        className={className}
      />
    </>
  );
}

/** A tool call that waits for a person. */
export function ApprovalCard({ approval }: { approval: Approval }) {
  const { id, agent, kind } = approval;
  const { name } = useMember(agent);
  const deciding = useAction("approval_decide", {
    onMutate: () => isTouchScreen() || focusComposer(approval),
    onSuccess: rememberApproval,
    onError: toastRefusal,
  });
  const choice = (decision: Input<"approval_decide">["decision"]) => ({
    size: "sm" as const,
    disabled: deciding.isPending,
    busy: deciding.isPending && deciding.variables.decision === decision,
    // The second click of a double one would land on the next card, which nobody has read.
    onClick: ({ detail: clicks }: MouseEvent) => clicks < 2 && deciding.mutate({ approval: id, decision }),
  });
  const wish = wishInWords(approval);
  const Icon = isRisky(approval) ? ShieldAlert : ShieldQuestion;
  return (
    <fieldset
      aria-label={wish}
      className="my-1.5 flex min-w-0 max-w-2xl flex-col gap-2.5 rounded-lg border border-chart-2/60 bg-raised p-3 shadow-card"
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm">
        <Icon className="text-warn" />
        <span className="wrap-anywhere min-w-0 flex-1 basis-48 font-medium">{wish}</span>
        <ApprovalRisk approval={approval} />
      </div>
      <WhatRuns approval={approval} />
      <div className="flex flex-wrap items-center gap-2 max-sm:*:grow">
        <Button variant="primary" {...choice("allow")}>
          {t("allowOnce")}
        </Button>
        {kind && (
          <Button
            {...choice("always")}
            title={t("alwaysHint", { name, kind })}
            className={clsx(
              "h-auto! min-h-7 touch:min-h-11 max-w-full flex-wrap justify-start gap-y-0! py-0.5",
              kind.length > LONG_KIND ? "order-last" : "max-sm:order-last",
            )}
          >
            {t("allowAlways")}
            <code className="wrap-anywhere whitespace-normal text-left font-mono font-normal text-soft text-xs">
              {kind}
            </code>
          </Button>
        )}
        <Button {...choice("deny")}>{t("deny")}</Button>
        {!kind && (
          <span className="text-faint text-xs">
            {t(
              isForMail(approval)
                ? "forMailHint"
                : approval.risk === "always_confirm"
                  ? "alwaysAsks"
                  : "onceOnly",
            )}
          </span>
        )}
      </div>
    </fieldset>
  );
}
