import { Cloud, Laptop, Server } from "lucide-react";
import type { ReactNode } from "react";
import type { ComputerView, EngineFacts } from "@/api";
import { formatList, formatWhen } from "@/i18n/format";
import { inWords } from "@/i18n/refusals";
import { Badge, Notice } from "@/ui";
import { Prose } from "@/ui/Prose";
import { ComputerActions } from "./ComputerActions";
import { DesktopControl } from "./DesktopControl";
import { t as ofDesktops } from "./desktopStrings";
import { PodActions } from "./PodActions";
import { PodBadge, PodNotices } from "./PodStanding";
import { t } from "./pageStrings";
import { t as ofPods } from "./podStrings";
import { Residents } from "./Residents";
import { computerName, EVERYONE, engineFix, engineTitle, isReady } from "./state";

const REPLACEMENT_SHOWN_MS = 7 * 86_400_000;

export function ComputerCard({ computer }: { computer: ComputerView }) {
  const { owner, facts, version, online, revoked, last_seen, pod } = computer;
  const Icon = pod ? Cloud : owner ? Laptop : Server;
  const about = [
    owner && `@${owner}`,
    facts && facts.name !== computer.name && facts.name,
    facts?.platform,
    version && `Crewroom ${version}`,
    !online && last_seen && t("lastSeen", { when: formatWhen(last_seen) }),
  ];
  return (
    <section aria-label={computerName(computer)} className="flex flex-col gap-3 rounded-xl border p-4">
      <div className="flex items-start gap-3">
        <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-active text-soft">
          <Icon />
        </span>
        <div className="min-w-0 flex-1">
          <div className="flex items-center gap-2">
            <h2 className="truncate font-semibold">{computerName(computer)}</h2>
            {pod && (!revoked || pod.deleting) ? (
              <PodBadge pod={pod} />
            ) : (
              <Badge tone={revoked ? "danger" : online ? "ok" : "neutral"}>
                {t(revoked ? "revoked" : online ? "online" : facts || !owner ? "asleep" : "neverRan")}
              </Badge>
            )}
          </div>
          <p className="wrap-anywhere text-faint text-sm">{about.filter(Boolean).join(" · ")}</p>
        </div>
        {pod ? (
          <PodActions computer={computer} pod={pod} />
        ) : (
          !revoked && <ComputerActions computer={computer} />
        )}
      </div>
      {pod ? <PodNotices computer={computer} pod={pod} /> : <Warnings computer={computer} />}
      {!revoked && <Details computer={computer} />}
      <Residents computer={computer} />
    </section>
  );
}

function Warnings({ computer }: { computer: ComputerView }) {
  const { owner, online, revoked, upgrade, replaced_at } = computer;
  if (revoked) return <Notice tone="warn">{t("revokedHint")}</Notice>;
  const replaced = replaced_at && Date.now() - Date.parse(replaced_at) < REPLACEMENT_SHOWN_MS;
  return (
    <>
      {upgrade && !online && <Notice tone="warn">{t(`upgrade_${upgrade}`)}</Notice>}
      {!upgrade && !online && (
        <Notice>
          <Prose>{t("wake", { command: owner ? "crewroom computer run" : "crewroom up" })}</Prose>
        </Notice>
      )}
      {replaced && <Notice tone="warn">{t("replaced", { when: formatWhen(replaced_at) })}</Notice>}
    </>
  );
}

function Details({ computer }: { computer: ComputerView }) {
  const { facts, owner, max_turns, start_gap_ms, pod } = computer;
  const installed = facts?.engines.filter(({ name, installed }) => installed && name !== "managed") ?? [];
  function who(handles: string[]) {
    if (handles.includes(EVERYONE)) return t("everyone");
    const others = handles.filter((handle) => handle !== owner).map((handle) => `@${handle}`);
    return formatList([owner ? `@${owner}` : t("admins"), ...others]);
  }
  return (
    <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-6 gap-y-1 text-sm max-sm:gap-x-3">
      {facts && (
        <>
          <Detail name={t("engines")}>
            {installed.map((engine) => (
              <Engine key={engineTitle(engine)} engine={engine} />
            ))}
            {installed.length === 0 && t("onlyManaged")}
          </Detail>
          <Detail name={t("sandbox")}>
            {facts.sandbox ? (
              t("sandboxOn")
            ) : pod ? (
              ofPods("sandbox")
            ) : (
              <>
                <Badge tone="warn">{t("sandboxOff")}</Badge>{" "}
                <Prose>{inWords(facts.sandbox_problem ?? "")}</Prose>
              </>
            )}
          </Detail>
        </>
      )}
      {!pod && (
        <Detail name={ofDesktops("control")}>
          <DesktopControl computer={computer} commanders={who(computer.may_command)} />
        </Detail>
      )}
      <Detail name={t("pace")}>{t("paceIs", { count: max_turns, gap: start_gap_ms })}</Detail>
      {!!pod?.variables.length && <Detail name={ofPods("variables")}>{pod.variables.join(", ")}</Detail>}
      {!pod && <Detail name={t("placers")}>{who(computer.may_place)}</Detail>}
      <Detail name={t("commanders")}>{who(computer.may_command)}</Detail>
    </dl>
  );
}

function Detail({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-faint">{name}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </>
  );
}

function Engine({ engine }: { engine: EngineFacts }) {
  return (
    <div>
      {engineTitle(engine)} <span className="text-faint">{engine.version}</span>{" "}
      {!isReady(engine) && <Badge tone="warn">{t("signedOut")}</Badge>} <Prose>{engineFix(engine)}</Prose>
    </div>
  );
}
