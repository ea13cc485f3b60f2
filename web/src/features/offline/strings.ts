import { strings } from "@/i18n";

export const t = strings("offline", {
  en: {
    installApp: "Install Crewroom as an app",
    install: "Install",
    installWhy: "Put Crewroom on your home screen. It opens even offline.",
    installByHand: "To install Crewroom, tap Share, then Add to Home Screen.",
    notNow: "No, thanks",
    refused_one: "{{count}} message was not sent.",
    refused_other: "{{count}} messages were not sent.",
    show: "Show",
    notSent: "Not sent",
    goTo: "Go to {{room}}",
    copyText: "Copy text",
    discard: "Discard",
  },
  zh: {
    installApp: "将 Crewroom 安装为应用",
    install: "安装",
    installWhy: "把 Crewroom 放到主屏幕，离线也能打开。",
    installByHand: "要安装 Crewroom，请轻点“共享”，再选“添加到主屏幕”。",
    notNow: "不用了",
    refused: "有 {{count}} 条消息未能发送。",
    show: "查看",
    notSent: "未发送",
    goTo: "前往 {{room}}",
    copyText: "复制文字",
    discard: "放弃",
  },
});
