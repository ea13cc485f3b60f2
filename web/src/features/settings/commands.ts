import { Settings } from "lucide-react";
import { type Command, within } from "@/features/navigation/command";
import { t } from "./strings";
import { TABS } from "./tabs";

/** What each tab holds, beyond what its name says. */
const HOLDS: Record<string, string> = {
  account: "profile name picture avatar password appearance linked 资料 头像 密码 外观 关联",
  notifications: "push quiet hours devices 推送 免打扰 设备",
  connections: "mcp assistant claude chatgpt oauth 助手",
  bots: "telegram qq",
  access: "api tokens browsers sessions 令牌 浏览器 会话",
  models: "providers api key engines triage subagents 服务商 密钥 引擎 分诊 子智能体",
  routing: "weights scores 权重",
  budgets: "caps limits cost 上限 费用",
  workspace: "rename export 重命名 导出",
};

export const useCommands = (): Command[] =>
  TABS.map((tab) => ({
    id: `settings.${tab}`,
    icon: Settings,
    names: within(t.inBoth("settings"), t.inBoth(tab)),
    also: HOLDS[tab],
    href: `/settings?tab=${tab}`,
  }));
