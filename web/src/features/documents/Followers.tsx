import { Link } from "@tanstack/react-router";
import { Radio, Workflow } from "lucide-react";
import { type Document, onEvent, refreshSoon, type Task, useVerb } from "@/api";
import { TaskRow, taskName } from "@/features/tasks";
import { formatList } from "@/i18n/format";
import { t } from "./strings";

const MOST_NAMED = 4;

for (const type of ["task.updated", "plan.updated"] as const)
  onEvent(type, () => refreshSoon("document_followers"));

const useFollowers = ({ id }: Document) => useVerb("document_followers", { name: id }).data;

export function Followers({ document }: { document: Document }) {
  const followers = useFollowers(document);
  if (!followers) return null;
  const { plans, tasks } = followers;
  return (
    <section aria-label={t("followers")} className="@max-4xl:border-t @max-4xl:pt-4">
      <h2 className="mb-1.5 font-medium text-faint text-xs">{t("followers")}</h2>
      <div className="-mx-2">
        {plans.map(({ id, title }) => (
          <Link
            key={id}
            to="/plans/$plan"
            params={{ plan: id }}
            className="flex h-8 touch:h-11 items-center gap-2 rounded-md px-2 text-sm hover:bg-hover"
          >
            <Workflow className="text-accent" />
            <span className="truncate">{title}</span>
          </Link>
        ))}
        {tasks.map((task) => (
          <TaskRow key={task.id} task={task} />
        ))}
      </div>
      {plans.length + tasks.length === 0 && (
        <p className="wrap-anywhere text-faint text-sm">{t("noFollowers", { name: document.name })}</p>
      )}
    </section>
  );
}

function namesOf(tasks: Task[]): string {
  const rest = tasks.length > MOST_NAMED ? [t("others", { count: tasks.length - MOST_NAMED })] : [];
  return formatList([...tasks.slice(0, MOST_NAMED).map(taskName), ...rest]);
}

const isDelivered = ({ state }: Task) => state === "delivered" || state === "merging";

/** For whoever is about to save. */
export function WillBeTold({ document }: { document: Document }) {
  const tasks = useFollowers(document)?.tasks ?? [];
  if (tasks.length === 0) return null;
  const say = (key: "willBeTold" | "willBeOutrun", some: Task[]) =>
    some.length > 0 && t(key, { count: some.length, names: namesOf(some) });
  return (
    <p className="flex gap-1.5 text-soft text-xs">
      <Radio className="mt-px size-3.5 text-accent" />
      <span>
        {say(
          "willBeTold",
          tasks.filter((task) => !isDelivered(task)),
        )}{" "}
        {say("willBeOutrun", tasks.filter(isDelivered))}
      </span>
    </p>
  );
}
