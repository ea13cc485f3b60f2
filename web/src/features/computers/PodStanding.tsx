import { type ComputerView, type Pod, useAction } from "@/api";
import { formatWhen } from "@/i18n/format";
import { Badge, Button, Notice, Spinner, toastRefusal } from "@/ui";
import { podProblem } from "./podProblems";
import { t } from "./podStrings";
import { isStuck, useIsVacant } from "./state";

export function PodBadge({ pod }: { pod: Pod }) {
  if (pod.deleting) return <Badge>{t("deleting")}</Badge>;
  if (pod.state === "stopping") return <Badge>{t("stopping")}</Badge>;
  if (pod.state === "failed" || isStuck(pod)) return <Badge tone="danger">{t("stuck")}</Badge>;
  if (pod.state !== "starting") {
    return <Badge tone={pod.state === "running" ? "ok" : "neutral"}>{t(pod.state)}</Badge>;
  }
  return (
    <Badge tone="accent">
      <Spinner />
      {t("starting")}
    </Badge>
  );
}

export function PodNotices({ computer, pod }: { computer: ComputerView; pod: Pod }) {
  const vacant = useIsVacant(computer);
  const trying = useAction("pod_start", { onError: toastRefusal });
  function hint() {
    if (pod.deleting) return null;
    if (computer.revoked) return t("revokedHint");
    if (vacant) return t("vacant");
    if (pod.state === "stopped") return t("stoppedHint");
    return pod.stop_asked && pod.state === "running" && t("stopsSoon");
  }
  return (
    <>
      {pod.problem && (
        <Notice tone="warn">
          {pod.state === "stopped" && t("lastFailed")} {podProblem(pod.problem)}{" "}
          {pod.retry_at && t("nextTry", { when: formatWhen(pod.retry_at) })}
          {pod.detail && <p className="mt-1 whitespace-pre-wrap font-mono text-xs">{pod.detail}</p>}
          {pod.retry_at && computer.can_place && (
            <div className="mt-2">
              <Button
                size="sm"
                busy={trying.isPending}
                onClick={() => trying.mutate({ computer: computer.id })}
              >
                {t("tryNow")}
              </Button>
            </div>
          )}
        </Notice>
      )}
      {hint() && <p className="text-sm text-soft">{hint()}</p>}
    </>
  );
}
