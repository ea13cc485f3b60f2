import { Link } from "@tanstack/react-router";
import type { Origin, TaskRecord } from "@/api";
import { roomTitle, useRoom } from "@/features/rooms";
import { costOf, tokensInWords } from "@/features/usage/amounts";
import { inWords } from "@/i18n/refusals";
import { CopyButton } from "@/ui";
import { MemoryInForce } from "./MemoryInForce";
import { Fact, Facts, Unset, When, Who } from "./parts";
import { t } from "./strings";

const LINE = "flex flex-wrap items-center gap-x-2.5 gap-y-0.5 py-1";

/** Who asked, under which rules, who did it, who accepted, and at what cost. */
export function Glance({ record }: { record: TaskRecord }) {
  const { task, asker, commissions, claims, deliveries, history, merges, spend } = record;
  const commission = commissions.at(-1);
  const workers = [...new Set(claims.map(({ member }) => member))];
  const acceptor = deliveries.at(-1)?.returned ? null : deliveries.at(-1)?.accepted_by;
  const merge = merges.find(({ delivery }) => delivery === deliveries.at(-1)?.id);
  const commit = task.commit ?? (merge?.landed ? merge.commit : null);
  const accepted = history.findLast(({ kind }) => kind === "accepted");
  return (
    <section aria-label={t("record")} className="rounded-lg border px-3.5 py-2">
      <Facts>
        <Fact name={t("askedBy")}>
          <span className={LINE}>
            <Who handle={asker} />
            {task.origin && <AskedIn origin={task.origin} />}
            <When at={task.created_at} />
          </span>
        </Fact>
        <Fact name={t("rules")}>
          {commission ? (
            <div className="flex flex-col gap-0.5 py-1">
              {commission.rules.map(
                ({ source, text }) => source !== "plan" && <p key={text}>{inWords(text)}</p>,
              )}
              {commission.rules.some(({ source }) => source === "plan") && <p>{t("planRules")}</p>}
              <Link to="." search={{ view: "history" }} className="link reach w-fit">
                {commission.version > 1 ? t("amendedTimes", { count: commission.version - 1 }) : t("asSent")}
              </Link>
            </div>
          ) : (
            <Unset>{t("frozenWhenSent")}</Unset>
          )}
        </Fact>
        {commission && <MemoryInForce commission={commission} record={record} />}
        <Fact name={t(task.state === "closed" ? "doneBy" : "workedOnBy")}>
          <span className={LINE}>
            {workers.map((handle) => (
              <Who key={handle} handle={handle} />
            ))}
            {workers.length === 0 && <Unset>{t(task.state === "closed" ? "nobody" : "nobodyYet")}</Unset>}
            {deliveries.length > 1 && <Unset>{t("deliveryCount", { count: deliveries.length })}</Unset>}
          </span>
        </Fact>
        <Fact name={t("acceptedBy")}>
          <span className={LINE}>
            {acceptor ? (
              <Who handle={acceptor} />
            ) : (
              <Unset>{t(task.state === "closed" ? "nobody" : "notYet")}</Unset>
            )}
            {acceptor && accepted && <When at={accepted.created_at} />}
          </span>
        </Fact>
        {merge?.pull_request && (
          <Fact name={t("pullRequest")}>
            <Outside href={merge.pull_request}>{merge.pull_request.replace(/^https?:\/\//, "")}</Outside>
          </Fact>
        )}
        {commit && (
          <Fact name={t("landedAs")}>
            <span className="flex items-center gap-1">
              <code className="font-mono text-xs">
                {merge?.commit_url ? (
                  <Outside href={merge.commit_url}>{commit.slice(0, 12)}</Outside>
                ) : (
                  commit.slice(0, 12)
                )}
              </code>
              <CopyButton text={commit} label={t("copyCommit")} />
            </span>
          </Fact>
        )}
        <Fact name={t("cost")}>
          {spend.calls > 0 ? (
            <span className={LINE}>
              <span className="font-medium tabular-nums">{costOf(spend)}</span>
              <Unset>{`${t("calls", { count: spend.calls })} · ${tokensInWords(spend)}`}</Unset>
            </span>
          ) : (
            <Unset>{t("noCalls")}</Unset>
          )}
        </Fact>
      </Facts>
    </section>
  );
}

const Outside = ({ href, children }: { href: string; children: string }) => (
  <a href={href} target="_blank" rel="noopener noreferrer" className="link">
    {children}
  </a>
);

function AskedIn({ origin }: { origin: Origin }) {
  const room = useRoom(origin.room);
  if (!room) return <Unset>{t("inPrivate")}</Unset>;
  return (
    <Link
      to="/rooms/$room"
      params={{ room: room.id }}
      search={{ thread: origin.thread ?? undefined, at: origin.seq ?? undefined }}
      className="link"
    >
      {room.kind === "direct" ? t("inDirect") : t("inRoom", { room: roomTitle(room) })}
    </Link>
  );
}
