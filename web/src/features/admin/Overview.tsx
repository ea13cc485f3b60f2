import { useNavigate } from "@tanstack/react-router";
import {
  Bot,
  ChevronRight,
  CircleAlert,
  Gauge,
  KeyRound,
  type LucideIcon,
  Plug,
  UserPlus,
  Users,
} from "lucide-react";
import { useVerb } from "@/api";
import { isReached } from "@/features/budgets/caps";
import { useRoster } from "@/features/roster";
import { dollars } from "@/features/usage/amounts";
import { formatNumber } from "@/i18n/format";
import { Loading, RefusalNotice, Section } from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { depthsInWords, failuresInWords } from "./counts";
import { Figures } from "./Figures";
import { useOverview } from "./state";
import { t } from "./strings";

type Matter = [icon: LucideIcon, text: string, href: string];

export function Overview() {
  const { data, error, refetch } = useOverview();
  const budgets = useVerb("budget_get", {}).data;
  const named = useRoster();
  const navigate = useNavigate();
  if (!data) return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />;
  const capped = budgets ? [budgets.workspace, ...budgets.agents].filter(isReached) : [];
  const matters: (Matter | false)[] = [
    data.applicants > 0 && [UserPlus, t("applicants", { count: data.applicants }), "/admin?tab=signUp"],
    ...capped.map(
      ({ agent }): Matter => [
        Gauge,
        agent ? t("agentCapped", { name: named(agent).name }) : t("workspaceCapped"),
        "/admin?tab=budgets",
      ],
    ),
    ...failuresInWords(data.failures).map((text): Matter => [CircleAlert, text, "/admin?tab=queues"]),
    ...data.orphans.map(
      (agent): Matter => [
        Bot,
        t("orphan", { name: named(agent).name }),
        `/agents?member=${encodeURIComponent(agent)}`,
      ],
    ),
    data.failed_sign_ins > 0 && [
      KeyRound,
      t("failedSignIns", { count: data.failed_sign_ins }),
      "/admin?tab=audit&show=failed",
    ],
    data.providers === 0 && [Plug, t("noProvider"), "/admin?tab=providers"],
    data.owners === 1 && data.people > 2 && [Users, t("oneOwner"), "/admin?tab=members"],
  ];
  const open = matters.filter((each) => each !== false);
  return (
    <>
      <Section title={t("needsAdmin")}>
        {open.length === 0 && <NoRows>{t("allWell")}</NoRows>}
        <Rows>
          {open.map(([Icon, text, href]) => (
            <Row
              key={text + href}
              lead={<Icon />}
              title={<span className="whitespace-normal">{text}</span>}
              onOpen={() => navigate({ href })}
              badges={<ChevronRight className="ml-auto shrink-0 text-faint" />}
            />
          ))}
        </Rows>
      </Section>
      <Section title={t("workspace")}>
        <Figures
          figures={[
            [t("people"), formatNumber(data.people)],
            [t("agents"), formatNumber(data.agents)],
            [t("openInvitations"), formatNumber(data.invitations)],
            [t("spent"), budgets ? dollars(budgets.workspace.cost_used) : "…"],
          ]}
        />
      </Section>
      <Section title={t("waitingNow")}>
        <Figures figures={depthsInWords(data.waiting)} />
      </Section>
    </>
  );
}
