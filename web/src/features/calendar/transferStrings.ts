import { Refusal } from "@/api";
import { language, strings } from "@/i18n";
import { explain } from "@/i18n/refusals";

export const t = strings("calendarTransfer", {
  en: {
    title: "Import, export and subscribe",
    import: "Import",
    importHint:
      "An .ics file from Google, Apple, Outlook or any other calendar. Importing it again updates its events.",
    chooseFile: "Choose a file",
    importing: "Importing… Thousands of events can take a minute. It goes on if you close this.",
    keepPrivate: "Keep imported events private",
    keepPrivateHint: "Otherwise the whole workspace sees them.",
    summary: "{{created}} added, {{updated}} updated, {{unchanged}} unchanged, {{skipped}} skipped",
    skipped: "{{title}}: {{why}}",
    untitled: "Untitled",
    moreSkipped: "And {{count}} more.",
    elsewhere: "Export and subscribe",
    elsewhereHint: "See these events in another calendar app.",
    whose: "Which events",
    mine: "My events",
    all: "All that I can see",
    download: "Download .ics",
    feedHint: "A file does not change. A link keeps the other app up to date.",
    makeLink: "Make a link",
    copyLink: "Copy the link",
    feedWarning: "Add it to your calendar app as a subscription. Anyone who has it can read these events.",
    fetched: "Last read {{when}}.",
    neverFetched: "Nothing has read it yet.",
    revokeLink: "Revoke the link",
    revokeTitle: "Revoke this link?",
    revokeHint: "Apps that use it get no more updates. You can make a new one.",
    revoke: "Revoke",
  },
  zh: {
    title: "导入、导出与订阅",
    import: "导入",
    importHint: "来自 Google、Apple、Outlook 或其他日历的 .ics 文件。再次导入会更新其中的日程。",
    chooseFile: "选择文件",
    importing: "正在导入……数千个日程可能需要一分钟。关闭此对话框后导入仍会继续。",
    keepPrivate: "将导入的日程设为私密",
    keepPrivateHint: "否则整个工作区都能看到。",
    summary: "新增 {{created}} 个，更新 {{updated}} 个，未变 {{unchanged}} 个，跳过 {{skipped}} 个",
    skipped: "{{title}}：{{why}}",
    untitled: "无标题",
    moreSkipped: "另有 {{count}} 个。",
    elsewhere: "导出与订阅",
    elsewhereHint: "在其他日历应用中查看这些日程。",
    whose: "哪些日程",
    mine: "我的日程",
    all: "我能看到的全部",
    download: "下载 .ics",
    feedHint: "文件只是当前的副本，订阅链接则会让其他应用保持更新。",
    makeLink: "生成链接",
    copyLink: "复制链接",
    feedWarning: "把它作为订阅添加到日历应用中。任何拿到链接的人都能读取这些日程。",
    fetched: "上次读取于 {{when}}。",
    neverFetched: "尚未被读取过。",
    revokeLink: "吊销链接",
    revokeTitle: "吊销这个链接？",
    revokeHint: "使用它的应用将不再收到更新。你可以重新生成一个。",
    revoke: "吊销",
  },
});

const SKIPPED_IN_CHINESE: Record<string, string> = {
  cancelled: "它已被取消。",
  not_an_event: "它不是日程。",
  unknown_zone: "无法识别它的时区，请换一个时区后重新导出。",
  bad_event: "它的内容不完整或无法读取。",
};

export const skippedInWords = (code: string, reason: string) =>
  (language() === "zh" && SKIPPED_IN_CHINESE[code]) || explain(new Refusal(422, code, reason));
