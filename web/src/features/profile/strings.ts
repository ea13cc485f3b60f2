import { strings } from "@/i18n";

export const t = strings("profile", {
  en: {
    yourName: "Your name",
    name: "Name",
    handle: "Handle",
    handleHint: "What others type after @.",
    handleFixed: "A handle cannot be changed.",
    badHandle: "Use letters, digits, - and _, with no spaces.",
    avatar: "Avatar",
    emoji: "Pick an emoji",
    upload: "Upload",
    clear: "Clear",
    notAPicture: "That file is not a picture. Choose a PNG, JPEG, GIF, WebP or AVIF.",
  },
  zh: {
    yourName: "你的名字",
    name: "名称",
    handle: "用户名",
    handleHint: "别人在 @ 后面输入的名字。",
    handleFixed: "用户名不能更改。",
    badHandle: "只能使用文字、数字、- 和 _，不能有空格。",
    avatar: "头像",
    emoji: "选择表情",
    upload: "上传",
    clear: "清除",
    notAPicture: "这个文件不是图片。请选择 PNG、JPEG、GIF、WebP 或 AVIF。",
  },
});
