import { onEvent, type Project, patch, useAction, useVerb } from "@/api";
import { formatWhen } from "@/i18n/format";
import { inWords } from "@/i18n/refusals";
import { Button, Notice, RefusalNotice, Section, toastRefusal } from "@/ui";
import { Prose } from "@/ui/Prose";
import { Snippet } from "@/ui/Snippet";
import { t } from "./pageStrings";

const SHOWN_AT_ONCE = 3;

onEvent("cleanup.updated", (now) => patch("cleanup_get", (old) => (old.project === now.project ? now : old)));

export function Cleanup({ project: { id: project } }: { project: Project }) {
  const { data, error, refetch } = useVerb("cleanup_get", { project });
  const starting = useAction("cleanup_run", { onError: toastRefusal });
  return (
    <Section
      title={t("cleanup")}
      hint={t("cleanupHint")}
      actions={
        <Button
          size="sm"
          busy={starting.isPending || data?.running}
          onClick={() => starting.mutate({ project })}
        >
          {t("cleanNow")}
        </Button>
      }
    >
      <RefusalNotice error={error} onRetry={refetch} />
      {data?.problem && (
        <Notice tone="warn">
          <Prose>{inWords(data.problem)}</Prose>
        </Notice>
      )}
      {data?.ended_at && !data.problem && (
        <p role="status" className="text-sm text-soft">
          {t("cleaned", { when: formatWhen(data.ended_at), count: data.removed })}{" "}
          {data.in_use > 0 && t("inUse", { count: data.in_use })}
        </p>
      )}
      <Kept title={t("saved")} places={data?.saved.map((ref) => `git show ${ref}`)} />
      <Kept title={t("setAside")} places={data?.set_aside} />
    </Section>
  );
}

function Kept({ title, places }: { title: string; places?: string[] }) {
  if (!places?.length) return null;
  return (
    <details open={places.length <= SHOWN_AT_ONCE}>
      <summary className="w-fit cursor-pointer text-sm text-soft">{title}</summary>
      <div className="mt-1.5 flex flex-col gap-1.5">
        {places.map((place) => (
          <Snippet key={place} text={place} />
        ))}
      </div>
    </details>
  );
}
