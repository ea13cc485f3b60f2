import { Link } from "@tanstack/react-router";
import { Archive, ArchiveRestore, ArrowLeft, Brain, Plus, Settings2, SquareKanban } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, type Project, useAction } from "@/api";
import { computerName, useComputer } from "@/features/computers";
import { isAdmin, useMe, useRoster } from "@/features/roster";
import { startNewTask } from "@/features/tasks";
import { Badge, Button, ConfirmDialog, Notice, Page, toastRefusal } from "@/ui";
import { BoundRooms } from "./BoundRooms";
import { Cleanup } from "./Cleanup";
import { MergeQueue } from "./MergeQueue";
import { t } from "./pageStrings";
import { SettingsDialog } from "./SettingsDialog";
import { rememberProject } from "./state";

export function ProjectPage({ project }: { project: Project }) {
  const computer = useComputer(project.computer);
  const admin = isAdmin(useMe());
  const [dialog, setDialog] = useState<"settings" | "archive">();
  const close = () => setDialog(undefined);
  const restoring = useAction("project_update", { onSuccess: rememberProject, onError: toastRefusal });
  const { id, name, archived } = project;
  const mayChange = computer && (computer.yours || (computer.revoked && admin));
  return (
    <Page
      title={name}
      actions={
        <>
          {mayChange && (
            <Button size="sm" icon={Settings2} onClick={() => setDialog("settings")}>
              {t("settings")}
            </Button>
          )}
          {!archived && (
            <Button size="sm" variant="primary" icon={Plus} onClick={() => startNewTask({ project: id })}>
              {t("newTask")}
            </Button>
          )}
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <div className="flex flex-wrap gap-x-4 not-touch:gap-y-2 text-faint text-sm *:flex touch:*:h-11 *:items-center *:gap-1 *:hover:text-ink">
          <Link to="/projects">
            <ArrowLeft />
            {t("allProjects")}
          </Link>
          <Link to="/memory" search={{ scope: id }} className="ml-auto">
            <Brain />
            {t("memory")}
          </Link>
          <Link to="/board" search={{ project: id }}>
            <SquareKanban />
            {t("board")}
          </Link>
        </div>
        {archived && <Notice>{t("isArchived")}</Notice>}
        {!archived && computer?.revoked && <Notice tone="danger">{t("isRevoked")}</Notice>}
        <Facts project={project} />
      </div>
      {!archived && (
        <>
          <BoundRooms project={project} />
          <MergeQueue project={project} />
          <Cleanup project={project} />
        </>
      )}
      <div className="flex flex-wrap items-center justify-between gap-3 border-t pt-4">
        <p className="text-faint text-sm">
          {computer?.owner ? t("ownerChanges", { owner: computer.owner }) : t("adminsChange")}
        </p>
        {!archived && (mayChange || admin) && (
          <Button size="sm" icon={Archive} onClick={() => setDialog("archive")}>
            {t("archive")}
          </Button>
        )}
        {archived && computer?.yours && (
          <Button
            size="sm"
            icon={ArchiveRestore}
            busy={restoring.isPending}
            onClick={() => restoring.mutate({ project: id, archived: false })}
          >
            {t("restore")}
          </Button>
        )}
      </div>
      {dialog === "settings" && <SettingsDialog project={project} onClose={close} />}
      {dialog === "archive" && (
        <ConfirmDialog
          danger
          title={t("archiveTitle", { name })}
          description={t("archiveHint")}
          action={t("archive")}
          onConfirm={() => call("project_update", { project: id, archived: true }).then(rememberProject)}
          onClose={close}
        />
      )}
    </Page>
  );
}

/** Nothing while its computer is there. */
export function ComputerBadge({ project }: { project: Project }) {
  const computer = useComputer(project.computer);
  if (!computer || computer.online || project.archived) return null;
  return (
    <Badge tone={computer.revoked ? "danger" : "warn"}>{t(computer.revoked ? "revoked" : "asleep")}</Badge>
  );
}

function Facts({ project }: { project: Project }) {
  const computer = useComputer(project.computer);
  const named = useRoster();
  const { path, branch, check, setup, remote, review, reviewer, accept, publish } = project;
  const reviewed = reviewer ? t("reviewedBy", { name: named(reviewer).name }) : t("reviewed");
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-5 gap-y-2 rounded-lg border p-4 text-sm">
      <Fact name={t("folder")}>
        <Code>{path}</Code>{" "}
        <span className="inline-block text-faint">{computer && `· ${computerName(computer)}`}</span>{" "}
        <ComputerBadge project={project} />
      </Fact>
      <Fact name={t("branch")}>
        <Code>{branch}</Code>
      </Fact>
      {setup && (
        <Fact name={t("setup")}>
          <Code>{setup}</Code>
        </Fact>
      )}
      <Fact name={t("check")}>
        <Code>{check}</Code>
      </Fact>
      <Fact name={t("landing")}>
        {review ? reviewed : t("unreviewed")} {t(`accepts_${review ? accept : "person"}`)}{" "}
        {publish !== "none" && t(`published_${publish}`)}
      </Fact>
      <Fact name={t("remote")}>
        {remote ? <Code>{remote}</Code> : <span className="text-faint">{t("noRemote")}</span>}
      </Fact>
    </dl>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-faint">{name}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}

const Code = ({ children }: { children: string }) => (
  <code className="whitespace-pre-wrap font-mono text-xs">{children}</code>
);
