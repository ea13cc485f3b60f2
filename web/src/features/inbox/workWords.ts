// The items that come from tasks, plans and the merge queue.

import type { InboxItem } from "@/api";
import { memberNamed } from "@/features/roster";
import { nudgeInWords } from "@/features/tasks/nudges";
import { language } from "@/i18n";
import { inWords, translated } from "@/i18n/refusals";
import { t } from "./strings";

// For a sentence that is not known, which follows as it came: it may be an agent's or git's.
const CAUSES_IN_CHINESE: Record<string, string> = {
  gave_up: "重试次数已用完。",
  out_of_rounds: "退回的次数已达项目上限。",
  dependency_cancelled: "它依赖的任务已被取消。",
  released: "负责人放弃了它。",
  removed: "负责人已被移除。",
  no_fit_agent: "没有智能体能接手它。",
  unclaimed: "负责的智能体一直没有认领。",
  no_remote: "项目没有远程仓库，其他电脑上的智能体无法处理。",
  not_allowed: "没有指挥这个智能体的权限。",
  computer_revoked: "项目所在的电脑已被吊销，请在项目设置中迁移它。",
  branch_red: "目标分支本身未通过检查。",
  pull_request_closed: "它的拉取请求已被关闭。",
  cannot_join: "拉取请求已合并，但本地分支无法跟进。",
  files_in_the_way: "你未提交的改动挡住了它。提交或暂存（stash）之后，分支会自动跟进。",
  git_busy: "那个文件夹里有 git 操作正在进行，结束后分支会自动跟进。",
  join_conflict: "分支上的新提交与团队的改动冲突。",
  join_red: "分支上的新提交与团队的改动合在一起后，未通过检查。",
  push_rejected: "远程仓库拒绝了推送。",
};

export function workTitleOf({ kind, code, member, values }: InboxItem): string | undefined {
  const { name: who } = memberNamed(member ?? "");
  const { name = "", branch = "" } = values;
  switch (kind) {
    case "task_question":
    case "task_mention":
    case "delivery":
      return t(kind, { who, name });
    case "task_halted":
    case "task_waiting":
      return t(kind, { name });
    case "task_nudge":
      return nudgeInWords(code, values);
    case "plan":
      return t(kind, { who, count: Number(values.tasks) });
    case "branch_behind":
    case "push_failed":
      return t(kind, { name, branch });
    default:
      return undefined;
  }
}

export function causeInWords(code: string, reason: string): string {
  const cause = language() === "zh" && CAUSES_IN_CHINESE[code];
  return translated(reason) ?? (cause ? `${cause}（${reason}）` : reason);
}

export function workReasonOf({ kind, code, reason, values }: InboxItem): string {
  if (code === "files_in_the_way" && language() === "zh") {
    const files = `${values.files?.replaceAll("\n", "、")}${values.more_files === "0" ? "" : " 等文件"}`;
    return `${values.folder} 里的 ${files}：${CAUSES_IN_CHINESE[code]}`;
  }
  if (kind !== "delivery") return causeInWords(code ?? "", reason ?? "");
  const { name: who } = memberNamed(values.reviewer ?? "");
  if (code === "no_change") return t("noChange");
  if (code !== "approve" && code !== "changes" && code !== "none") return "";
  return `${t(`verdict_${code}`, { who })} ${inWords(reason ?? "")}`;
}
