import { Refusal } from "@/api/client";
import { language, strings } from "@/i18n";

const t = strings("refusals", {
  en: {
    unreachable: "Crewroom's server cannot be reached. Check your connection, then try again.",
    unexpected: "Something went wrong: {{detail}}",
  },
  zh: {
    unreachable: "连不上 Crewroom 服务器。请检查网络后重试。",
    unexpected: "出错了：{{detail}}",
  },
});

type Translation = string | ((refusal: Refusal) => string);
const chinese = new Map<string, Translation>();

/** The server refuses in English. Each feature gives the Chinese for its own reasons. */
export function refusalsInChinese(byReason: Record<string, Translation>) {
  for (const [reason, translation] of Object.entries(byReason)) chinese.set(reason, translation);
}

/** Any failure as a sentence. A reason with no translation keeps the server's words. */
export function explain(error: unknown): string {
  if (!(error instanceof Refusal)) {
    return t("unexpected", { detail: error instanceof Error ? error.message : String(error) });
  }
  if (error.reason === "unreachable") return t("unreachable");
  const translation = language() === "zh" ? chinese.get(error.reason) : undefined;
  return typeof translation === "function" ? translation(error) : (translation ?? error.message);
}

refusalsInChinese({
  bad_input: ({ message }) => `填写的内容有误，请修改后重试。（${message}）`,
  too_large: ({ message }) => `内容太大，请缩减后重试。（${message}）`,
  signed_out: "你已退出登录，请重新登录。",
  unavailable: "数据库暂时没有响应，请稍后再试。",
  storage_away: "文件存储没有响应，请稍后重试。",
  storage_refused: "文件存储拒绝了此服务器，请运维人员检查 CREWROOM_S3_* 设置。",
  disk_full: "服务器的磁盘已满，请联系运维人员腾出空间。",
  read_only: "数据库目前只读，无法保存，请稍后再试。",
  stopping: "服务器正在重启，请重试。",
  crowded: "这个工作区等待中的请求太多，请稍后再试。",
  cut_off: "连接中断了，请重新发送。",
  no_such_member: "这里没有这位成员，请检查用户名。",
  stale_version: "它刚被别人改动过，请查看最新内容后再试。",
  no_such_applicant: "这份申请已不在等待中，可能已有其他管理员处理。",
  too_fast: "操作太频繁了，请稍后再试。",
  admins_only: "只有工作区的管理员才能这样做，请联系管理员。",
});
