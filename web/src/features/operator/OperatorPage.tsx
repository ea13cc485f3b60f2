import { useInfiniteQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { RefreshCw, Server } from "lucide-react";
import { call, Refusal, type WorkspaceFigures } from "@/api";
import { depthsInWords, failuresInWords } from "@/features/admin/counts";
import { Figures } from "@/features/admin/Figures";
import { Doorway } from "@/features/entry/Doorway";
import { compact, dollars } from "@/features/usage/amounts";
import { formatBytes, formatDateTime, formatNumber, formatWhen } from "@/i18n/format";
import { Badge, Button, Loading, RefusalNotice, Section } from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { Snippet } from "@/ui/Snippet";
import { t } from "./strings";

export function OperatorPage() {
  const code = useLocation({ select: ({ hash }) => hash.trim() });
  const view = useInfiniteQuery({
    queryKey: ["operator_overview", code],
    queryFn: ({ pageParam }) => call("operator_overview", { code, offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam: ({ next }) => next,
    enabled: !!code,
    staleTime: 0,
  });
  const [first] = view.data?.pages ?? [];
  if (!code || view.error) {
    const passing = view.error instanceof Refusal && view.error.temporary;
    return (
      <Doorway title={t("title")} hint={t("howToOpen")}>
        <RefusalNotice error={view.error} onRetry={passing ? view.refetch : undefined} />
        <Snippet text="crewroom admin overview --link" />
      </Doorway>
    );
  }
  if (!view.data || !first) return <Loading />;
  const workspaces = view.data.pages.flatMap((page) => page.workspaces);
  return (
    <Doorway wide title={t("title")} hint={t("hint")}>
      <Figures
        figures={[
          ["Crewroom", first.version],
          ["PostgreSQL", first.postgres],
          [t("database"), formatBytes(first.database_bytes)],
          [t("workspaces"), formatNumber(workspaces.length) + (view.hasNextPage ? "+" : "")],
        ]}
      />
      <Section
        title={t("nodes")}
        actions={
          <Button size="sm" icon={RefreshCw} busy={view.isRefetching} onClick={() => view.refetch()}>
            {t("refresh")}
          </Button>
        }
      >
        <Rows>
          {first.nodes.map(({ name, version, started_at, seen_at }) => (
            <Row
              key={name + started_at}
              lead={<Server />}
              title={name}
              badges={<Badge tone={version === first.version ? "neutral" : "warn"}>{version}</Badge>}
              detail={t("nodeTimes", { since: formatDateTime(started_at), seen: formatWhen(seen_at) })}
            />
          ))}
        </Rows>
      </Section>
      <Section title={t("workspaces")}>
        {workspaces.length === 0 && <NoRows>{t("noWorkspace")}</NoRows>}
        <Rows>
          {workspaces.map((workspace) => (
            <WorkspaceRow key={workspace.slug} workspace={workspace} />
          ))}
        </Rows>
        {view.hasNextPage && (
          <Button busy={view.isFetchingNextPage} onClick={() => view.fetchNextPage()} className="self-center">
            {t("more")}
          </Button>
        )}
      </Section>
    </Doorway>
  );
}

function WorkspaceRow({ workspace }: { workspace: WorkspaceFigures }) {
  const counted = (["agents", "computers", "rooms", "messages", "tasks"] as const).map((name) => [
    t(name),
    formatNumber(workspace[name]),
  ]);
  const figures = [
    [t("people"), t("ofWhomActive", { all: workspace.people, active: workspace.people_this_week })],
    ...counted,
    [t("files"), formatBytes(workspace.file_bytes)],
    [
      t("month"),
      t("spend", { cost: dollars(workspace.month_cost), tokens: compact(workspace.month_tokens) }),
    ],
    ...depthsInWords(workspace.waiting).filter(([, count]) => count !== "0"),
  ];
  return (
    <li className="flex flex-col gap-2 px-3 py-3 text-sm">
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <h3 className="wrap-anywhere font-semibold text-base">{workspace.slug}</h3>
        {workspace.active_at && (
          <p className="text-faint">{t("active", { when: formatWhen(workspace.active_at) })}</p>
        )}
      </div>
      <dl className="grid grid-cols-2 gap-x-3 gap-y-1.5 sm:grid-cols-4">
        {figures.map(([label, value]) => (
          <div key={label}>
            <dt className="text-faint text-xs">{label}</dt>
            <dd className="tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      <p className="text-danger empty:hidden">{failuresInWords(workspace.failures).join(" · ")}</p>
    </li>
  );
}
