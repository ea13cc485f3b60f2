import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { call, useVerb } from "@/api";
import { useRoster } from "@/features/roster";
import { formatList, formatWhen } from "@/i18n/format";
import {
  Avatar,
  Badge,
  Button,
  buttonClass,
  Loading,
  RefusalNotice,
  Section,
  toast,
  toastRefusal,
} from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { depthsInWords } from "./counts";
import { Figures } from "./Figures";
import { lookAtQueues, ON_EACH_LOOK, useOverview } from "./state";
import { t, wordFor } from "./strings";

export function Queues() {
  const { data, error, refetch } = useVerb("admin_queues", {}, ON_EACH_LOOK);
  const overview = useOverview().data;
  const named = useRoster();
  if (!data || !overview) return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />;
  const face = (agent: string) => <Avatar member={named(agent)} size={24} />;
  const silentDevices = overview.failures.push_devices;
  return (
    <>
      <Section
        title={t("waitingNow")}
        hint={t("privateCounts")}
        actions={
          <Button size="sm" icon={RefreshCw} onClick={lookAtQueues}>
            {t("refresh")}
          </Button>
        }
      >
        <Figures figures={depthsInWords(overview.waiting)} />
        {!silentDevices && Object.values(data).every((rows) => !rows.length) && (
          <NoRows>{t("nothingQueued")}</NoRows>
        )}
      </Section>
      <List title={t("queue_requests")}>
        {data.requests.map(({ agent, state, code, count, since }) => (
          <Row
            key={`${agent} ${state} ${code}`}
            lead={face(agent)}
            title={named(agent).name}
            badges={
              <Badge tone={state === "working" ? "ok" : "neutral"}>{wordFor("code", code ?? state)}</Badge>
            }
            detail={t("requestsSince", { count, when: formatWhen(since) })}
          >
            <Link to="/agents" search={{ member: agent }} className={OPEN}>
              {t("open")}
            </Link>
          </Row>
        ))}
      </List>
      <List title={t("byCause")} hint={t("lastWeek")}>
        {data.causes.map(({ code, count, agents, last_at }) => (
          <Row
            key={code}
            title={wordFor("code", code ?? "failed")}
            badges={<Badge tone="danger">{count}</Badge>}
            detail={t("lastAt", {
              names: formatList(agents.map((agent) => named(agent).name)),
              when: formatWhen(last_at),
            })}
          />
        ))}
      </List>
      <List title={t("latestFailures")} hint={t("yoursToRead")}>
        {data.failed.map(({ request, agent, code, room, thread, seq, at }) => (
          <Row
            key={request + agent}
            lead={face(agent)}
            title={named(agent).name}
            detail={`${wordFor("code", code ?? "failed")} · ${formatWhen(at)}`}
          >
            <Link
              to="/rooms/$room"
              params={{ room }}
              search={{ thread: thread ?? undefined, at: seq ?? undefined }}
              className={OPEN}
            >
              {t("open")}
            </Link>
            <Retry run={() => call("request_retry", { request, agent })} />
          </Row>
        ))}
      </List>
      <List title={t("queue_merges")}>
        {data.merges.map(({ project, name, waiting, stuck }) => (
          <Row
            key={project}
            title={name}
            badges={stuck && <Badge tone="danger">{t("stuck")}</Badge>}
            detail={t("waiting", { count: waiting })}
          >
            <Link to="/projects" search={{ project }} className={OPEN}>
              {t("open")}
            </Link>
            {stuck && <Retry run={() => call("merge_retry", { project })} />}
          </Row>
        ))}
      </List>
      <List title={t("queue_mails")}>
        {data.outboxes.map(({ agent, waiting, failed, retryable }) => (
          <Row
            key={agent}
            lead={face(agent)}
            title={named(agent).name}
            detail={t("waitingAndFailed", { waiting, failed })}
          >
            {retryable.length > 0 && (
              <Retry run={() => Promise.all(retryable.map((mail) => call("mail_retry", { mail })))} />
            )}
          </Row>
        ))}
      </List>
      <List title={t("bots")}>
        {data.bots.map(({ id, platform, owner, state, waiting, undelivered }) => (
          <Row
            key={id}
            title={t("botOf", { name: named(owner).name, platform: wordFor("platform", platform) })}
            badges={<Badge tone={state === "connected" ? "ok" : "warn"}>{wordFor("bot", state)}</Badge>}
            detail={t("waitingAndFailed", { waiting, failed: undelivered })}
          />
        ))}
      </List>
      {silentDevices > 0 && (
        <Section title={t("queue_pushes")}>
          <Rows>
            <Row title={t("failed_push_devices", { count: silentDevices })} detail={t("pushHint")} />
          </Rows>
        </Section>
      )}
      <List title={t("duties")} hint={t("dutiesHint")}>
        {data.duties.map(({ duty, failures, next_try_at }) => (
          <Row
            key={duty}
            title={wordFor("duty", duty.replace(".", "_"))}
            detail={t("failedInARow", { count: failures, when: formatWhen(next_try_at) })}
          >
            <Retry run={() => call("admin_retry", { duty })} />
          </Row>
        ))}
      </List>
    </>
  );
}

const OPEN = buttonClass({ size: "sm", variant: "ghost" });

/** Shown only when it has rows. */
function List({ title, hint, children }: { title: string; hint?: string; children: ReactNode[] }) {
  if (!children.length) return null;
  return (
    <Section title={title} hint={hint}>
      <Rows>{children}</Rows>
    </Section>
  );
}

function Retry({ run }: { run: () => Promise<unknown> }) {
  const trying = useMutation({
    mutationFn: run,
    onSuccess: () => toast(t("tryingAgain")),
    onError: toastRefusal,
    onSettled: lookAtQueues,
  });
  return (
    <Button size="sm" busy={trying.isPending} onClick={() => trying.mutate()}>
      {t("retry")}
    </Button>
  );
}
