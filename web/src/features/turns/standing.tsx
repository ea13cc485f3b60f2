import type { Receipt, Triage, Turn } from "@/api";
import { memberNamed } from "@/features/roster";
import { language } from "@/i18n";
import { formatWhen } from "@/i18n/format";
import { inWords, translated } from "@/i18n/refusals";
import { isMail } from "@/lib/lane";
import { Badge, type Tone } from "@/ui";
import type { Group } from "./grouping";
import { t } from "./strings";

interface Facts {
  /** The member that the server's sentence names. */
  who: string;
  /** The time that it names, on the reader's clock. */
  when: string;
}

const IN_CHINESE: Record<string, string | ((facts: Facts) => string)> = {
  asleep: "它的电脑正在休眠，电脑恢复后就会回答。",
  computer_revoked: "它的电脑已被吊销，把它移到其他电脑后就会回答。",
  pod_starting: "它的 Pod 正在启动。",
  pod_unschedulable: "集群里没有位置运行它的 Pod，有空间后就会启动。",
  pod_image: "无法拉取它的 Pod 镜像。请运维人员检查。",
  pod_quota: "集群配额不足，有余量后它的 Pod 就会启动。",
  pod_refused: "Kubernetes 拒绝了它的 Pod。请运维人员检查。",
  pod_crashed: "它的 Pod 意外停止，稍后会重新启动。",
  pod_out_of_memory: "它的 Pod 内存耗尽，稍后会重新启动。",
  pod_no_link: "它的 Pod 未能及时连接。请运维人员检查。",
  pod_api_away: "Kubernetes 没有响应，恢复后它的 Pod 就会启动。",
  pod_off: "运维人员已关闭 Pod 功能，把它移到其他电脑后就会回答。",
  offline: "它目前离线，连接后就会看到。",
  agent_paused: "它已暂停，恢复后就会回答。",
  approval: "它在等待有人批准一次工具调用。",
  provider_busy: "它的模型服务商已达到并发上限，它正在排队。",
  floor: "它在等待发言权。",
  queue: "它的电脑已满负荷，它正在排队。",
  budget: "这个请求的轮次已用完，继续即可追加。",
  tokens: "这个请求的 Token 已用完，继续即可追加。",
  cost: "这个请求的费用已达上限，继续即可追加。",
  repeating: "智能体一直在重复同样的话。如果这是预期的，请继续。",
  crowded_out: "其他人一直在发言，它没能插上话。最后的草稿在步骤里，请重试。",
  lapsed: "它的电脑在处理途中停止了。请检查电脑后重试。",
  removed: "它已被移除或移出房间，或房间已归档。",
  asker_removed: "提出请求的人已被移出工作区。",
  moved: "它被移到了另一台电脑。",
  skipped: "它当时不在，由其他智能体代劳了。",
  not_allowed: "它所在电脑的所有者没有允许你指挥那里的智能体，请联系对方。",
  no_answer: "它一直没有回答。请检查它的程序是否在运行。",
  unattended: "这个请求需要有人确认才能继续，但没有人能看到这个房间。",
  deleted: "消息已被删除。",
  stopped_at_screen: "有人在它的电脑屏幕前停止了它。",
  desktop_off: "它的电脑已关闭桌面控制。",
  stopped: ({ who }) => `由 ${who || "成员"} 停止。`,
  reset: ({ who }) => `${who} 重置了这个智能体。`,
  handed_over: ({ who }) => `它已达到用量上限，改由 ${who} 接手。`,
  usage_limit: ({ when }) => when && `它已达到用量上限，将于 ${when} 自动继续。`,
  agent_cap: ({ when }) => `它已达到每月上限。请调高上限，否则将于 ${when} 继续。`,
  workspace_cap: ({ when }) => `工作区已达到每月上限。管理员可以调高，否则将于 ${when} 继续。`,
};

// For a sentence that is not known here, such as a newer computer's. It follows as it came.
const FAULTS_IN_CHINESE: Record<string, string> = {
  engine_missing: "它的引擎没有安装。请安装后重试。",
  signed_out: "它的引擎未登录，或密钥被拒绝。请登录或更正密钥后重试。",
  usage_limit: "已达到用量上限。",
  no_credit: "它的账户余额不足。请充值后重试。",
  model_error: "模型调用失败。请检查模型和服务商设置后重试。",
  bad_folder: "无法使用工作文件夹。请在房间详情中另选一个。",
  cannot_guard: "该引擎读取文件前不会询问，因此不能处理陌生人的邮件。请信任此会话后重试，或为它换一个引擎。",
  git_failed: "Git 操作失败。",
  setup_failed: "项目的准备命令失败了。",
  check_failed: "检查未通过。",
  step_limit: "这一轮的步骤数已达上限。请让它继续，或拆小任务。",
  crashed: "它的引擎意外退出了，请重试。",
};

const TRIAGE_IN_CHINESE: Record<string, string> = {
  lead: "分诊暂时无法使用，改由主理智能体回应。",
  retrying: "小模型没有回应，稍后会再问一次。",
  limited: "小模型已达到用量上限。请提及一个智能体，或稍后重试。",
  error: "请提及一个智能体，或重试。",
};

const UTC_TIME = /(\d{4}-\d\d-\d\d) (\d\d:\d\d) UTC/;
const onMyClock = (text: string) => text.replace(UTC_TIME, (_, day, time) => formatWhen(`${day}T${time}Z`));
const handleIn = (sentence: string | null) => sentence?.match(/@[^\s.,]+/)?.[0] ?? "";

/** Why a receipt or a turn stands as it does, from its code and the server's English sentence. */
export function reasonInWords(code: string | null, sentence: string | null): string {
  const english = onMyClock(sentence ?? "");
  if (!code || language() !== "zh") return inWords(english);
  const known = IN_CHINESE[code];
  const facts = { who: handleIn(sentence), when: onMyClock(sentence?.match(UTC_TIME)?.[0] ?? "") };
  const byCode = typeof known === "function" ? known(facts) : known;
  return byCode || (translated(english) ?? `${FAULTS_IN_CHINESE[code] ?? ""}${english}`);
}

export function triageInWords({ code, reason }: Triage): string {
  if (code === "stopped") return reasonInWords(code, reason);
  if (code === "picked" || code === "nobody") return inWords(reason ?? "");
  const english = onMyClock(reason ?? "");
  if (!code || language() !== "zh") return english;
  if (code === "nonsense") return "小模型的回答无法理解，所以没有唤醒任何智能体。请提及一个智能体，或重试。";
  return translated(english) ?? `${TRIAGE_IN_CHINESE[code]}（${english}）`;
}

function labelOf({ state, code }: Receipt) {
  if (code === "approval") return "asking";
  return code === "pod_starting" || code === "floor" || code === "queue" || code === "skipped" ? code : state;
}

export function receiptInWords(receipt: Receipt, hasTheFloor = false): string {
  const { agent, code, reason, position } = receipt;
  const { name } = memberNamed(agent);
  if (hasTheFloor) return t("receipt_holder", { name });
  if (code === "stopped") return t("receipt_stopped", { name, by: handleIn(reason) });
  if (code === "handed_over") return t("receipt_handedOver", { name });
  return t(`receipt_${labelOf(receipt)}`, { name, position: position ?? 1 });
}

export const groupInWords = (group: Group) => t(`group_${labelOf(group[0])}`, { count: group.length });

export const causeInWords = ({ cause }: Receipt, room = "") =>
  t(isMail(room) ? "cause_mail" : `cause_${cause}`);

const TONES: Record<Turn["state"], Tone> = {
  starting: "accent",
  running: "accent",
  held: "warn",
  answered: "ok",
  passed: "neutral",
  failed: "danger",
  cancelled: "neutral",
  lapsed: "warn",
  deferred: "warn",
};

export const TurnBadge = ({ turn: { state } }: { turn: Turn }) => (
  <Badge tone={TONES[state]}>{t(`turn_${state}`)}</Badge>
);
