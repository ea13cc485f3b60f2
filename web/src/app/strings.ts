import { strings } from "@/i18n";

export const t = strings("app", {
  en: {
    notFound: "There is no such page",
    notFoundHint: "The link may be incomplete, or meant for another server.",
    goHome: "Back to the chat",
    crashed: "This could not be shown",
    reload: "Reload",
    reconnecting: "Reconnecting… What you send is kept, and goes out when the server is back.",
    outdated: "This page has missed some updates. Finish what you are typing, then reload.",
    reconnectNow: "Try now",
    unavailable:
      "The server's database is not answering. Your messages are kept, and go out when it is back.",
    read_only: "The server cannot save anything just now. Your messages are kept, and go out when it can.",
    disk_full: "The server's disk is full: tell whoever runs it. Your messages go out once there is space.",
    skip: "Skip to content",
  },
  zh: {
    notFound: "没有这个页面",
    notFoundHint: "链接可能不完整，或属于另一台服务器。",
    goHome: "回到聊天",
    crashed: "无法显示此内容",
    reload: "重新加载",
    reconnecting: "正在重新连接… 你发送的消息会保留，连上后自动发出。",
    outdated: "此页面错过了一些更新。请先完成正在输入的内容，再重新加载。",
    reconnectNow: "立即重试",
    unavailable: "服务器的数据库没有响应。你的消息会保留，恢复后自动发出。",
    read_only: "服务器暂时无法保存。你的消息会保留，恢复后自动发出。",
    disk_full: "服务器的磁盘已满，请告知运维人员。有空间后，你的消息会自动发出。",
    skip: "跳到主要内容",
  },
});
