import { Link, Navigate, useParams, useSearch } from "@tanstack/react-router";
import clsx from "clsx";
import { Lock } from "lucide-react";
import { Suspense } from "react";
import type { Task, TaskRecord } from "@/api";
import { Graph } from "@/features/graph";
import { OpenInEditor } from "@/features/projects";
import { useRoom } from "@/features/rooms";
import { StateIcon, taskName, useTask } from "@/features/tasks";
import { Workbench, WorkbenchControls } from "@/features/workbench";
import { useWide } from "@/lib/media";
import { usePanels } from "@/lib/panels";
import { useTitle } from "@/lib/title";
import { buttonClass, Count, EmptyState, Loading, RefusalNotice, TopBar } from "@/ui";
import { AbsentPage } from "@/ui/AbsentPage";
import type { TaskAddress } from "./address";
import { Banner } from "./Banner";
import { Changes } from "./Changes";
import { Comments } from "./Comments";
import { History } from "./History";
import { Overview } from "./Overview";
import { useRecord } from "./record";
import { t } from "./strings";
import { TaskMenu } from "./TaskMenu";

export function TaskPage() {
  const { task: ref = "" } = useParams({ strict: false });
  const { data: task, error, refetch } = useTask(ref);
  if (task?.id === ref) return <OpenTask key={ref} task={task} />;
  if (task) return <Navigate to="/tasks/$task" params={{ task: task.id }} search replace />;
  const missing = error && !error.temporary && (
    <EmptyState icon={Lock} title={t("noTask")} hint={t("noTaskHint")}>
      <Link to="/board" className={buttonClass()}>
        {t("toBoard")}
      </Link>
    </EmptyState>
  );
  return <AbsentPage title={t("task")} missing={missing} error={error} onRetry={refetch} />;
}

function OpenTask({ task }: { task: Task }) {
  const { data: record, error, refetch } = useRecord(task.id);
  const address: TaskAddress = useSearch({ strict: false });
  const { thread, turn, member } = usePanels();
  const wide = useWide();
  // Where there is room the comments stand beside the rest, and a link to one leaves the overview in sight.
  const view = address.view === "comments" && wide ? undefined : address.view;
  const beside = wide && view !== "changes" && view !== "graph" && !(thread || turn || member);
  useTitle(`${taskName(task)} ${task.title}`);

  function shown(record: TaskRecord) {
    if (view === "changes") return <Changes record={record} number={address.delivery} />;
    if (view === "graph") {
      return (
        <Suspense fallback={<Loading />}>
          <Graph room={task.id} details />
        </Suspense>
      );
    }
    if (view === "comments") return <Comments task={task.id} />;
    return (
      <div
        key={view}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className="@container relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <div className="mx-auto flex max-w-3xl flex-col gap-6 p-4 pb-12 md:px-6">
          {view === "history" ? <History record={record} /> : <Overview task={task} record={record} />}
        </div>
      </div>
    );
  }

  return (
    <>
      <TopBar>
        <StateIcon task={task} labelled />
        <h1 className="min-w-0 truncate font-semibold">
          <span className="mr-1 font-medium text-faint">{taskName(task)}</span> {task.title}
        </h1>
        {record?.private && <Lock role="img" aria-label={t("private")} className="size-3.5 text-faint" />}
        <span className="flex-1" />
        <span className="contents max-sm:hidden">
          <OpenInEditor task={task} />
        </span>
        <WorkbenchControls />
        {record && <TaskMenu record={record} />}
      </TopBar>
      <RefusalNotice error={error} onRetry={refetch} className="m-4" />
      {address.workbench ? (
        <Workbench room={task.id} />
      ) : record ? (
        <>
          <Banner
            record={record}
            showsChanges={view === "changes"}
            showsComments={beside || view === "comments"}
            number={address.delivery}
          />
          <div className="flex min-h-0 flex-1">
            <div className="flex min-w-0 flex-1 flex-col">
              <Views record={record} current={view} beside={beside} />
              {shown(record)}
            </div>
            {beside && (
              <section
                aria-label={t("comments")}
                className="flex w-[clamp(21rem,30vw,34rem)] shrink-0 flex-col border-l"
              >
                <h2 className="flex h-10 shrink-0 items-center border-b px-5 font-medium text-sm">
                  {t("comments")}
                </h2>
                <Comments task={task.id} beside />
              </section>
            )}
          </div>
        </>
      ) : (
        !error && <Loading />
      )}
    </>
  );
}

interface ViewsProps {
  record: TaskRecord;
  current: TaskAddress["view"];
  beside: boolean;
}

function Views({ record: { task }, current, beside }: ViewsProps) {
  const room = useRoom(task.id);
  const views = [undefined, "changes", "graph", "comments", "history"] as const;
  const offered = (view: TaskAddress["view"]) =>
    view === "changes" ? !!task.project : view !== "comments" || !beside;
  return (
    <nav
      aria-label={t("views")}
      className="flex h-10 touch:h-11 shrink-0 gap-3 border-b px-3 sm:gap-5 md:px-5"
    >
      {views.filter(offered).map((view) => (
        <Link
          key={view ?? ""}
          to="/tasks/$task"
          params={{ task: task.id }}
          search={{ view }}
          activeOptions={{ exact: true, explicitUndefined: true }}
          aria-current={view === current && "page"}
          className={clsx(
            "reach -mb-px flex items-center gap-1.5 border-b-2 font-medium text-sm -outline-offset-2",
            view === current ? "border-accent" : "border-transparent text-faint hover:text-ink",
          )}
        >
          {t(view ?? "overview")}
          {view === "comments" && view !== current && !!room?.unread && (
            <Count
              value={room.unread}
              label={t("unread", { count: room.unread })}
              urgent={room.mentions > 0}
            />
          )}
        </Link>
      ))}
    </nav>
  );
}
