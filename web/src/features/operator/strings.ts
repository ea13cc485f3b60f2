import { strings } from "@/i18n";
import { refusalsInChinese } from "@/i18n/refusals";

export const t = strings("operator", {
  en: {
    title: "Operator's view",
    hint: "Every workspace on this server, in numbers. None of their content is shown.",
    howToOpen: "This page is for whoever runs the server. Open the link that this command prints.",
    database: "Database",
    workspaces: "Workspaces",
    nodes: "Nodes",
    refresh: "Refresh",
    nodeTimes: "Up since {{since}} · last heard at {{seen}}",
    noWorkspace: "There is no workspace yet. Run crewroom admin link to set up the first.",
    more: "Show more",
    active: "Last active {{when}}",
    people: "People",
    ofWhomActive: "{{all}} ({{active}} this week)",
    agents: "Agents",
    computers: "Paired computers",
    rooms: "Rooms",
    messages: "Messages",
    tasks: "Tasks",
    files: "Files",
    month: "This month",
    spend: "{{cost}} · {{tokens}} tokens",
  },
  zh: {
    title: "运维视图",
    hint: "这台服务器上所有工作区的统计数字，不显示任何内容。",
    howToOpen: "此页面仅供服务器运维人员使用。请打开这条命令输出的链接。",
    database: "数据库",
    workspaces: "工作区",
    nodes: "节点",
    refresh: "刷新",
    nodeTimes: "启动于 {{since}} · 最近心跳：{{seen}}",
    noWorkspace: "还没有工作区。运行 crewroom admin link 创建第一个。",
    more: "显示更多",
    active: "最近活动：{{when}}",
    people: "人员",
    ofWhomActive: "{{all}}（本周 {{active}}）",
    agents: "智能体",
    computers: "已配对电脑",
    rooms: "房间",
    messages: "消息",
    tasks: "任务",
    files: "文件",
    month: "本月",
    spend: "{{cost}} · {{tokens}} Token",
  },
});

refusalsInChinese({
  dead_pass: "链接已过期。请运行 `crewroom admin overview --link` 获取新链接。",
  operator_network:
    "此地址不能访问运维入口。请在服务器本机不经代理访问，或把你的地址加入 CREWROOM_OPERATOR_NETWORKS，并把代理加入 CREWROOM_TRUSTED_PROXIES。",
});
