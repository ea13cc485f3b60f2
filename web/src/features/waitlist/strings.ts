import { strings } from "@/i18n";
import { refusalsInChinese } from "@/i18n/refusals";

export const t = strings("waitlist", {
  en: {
    notAMember: "Not a member yet?",
    ask: "Ask to join",
    askTitle: "Ask to join {{workspace}}",
    askHint: "An admin will decide. You get a link that shows their answer.",
    name: "Your name",
    email: "Email",
    emailHint: "So that the admins can tell who you are. Nothing is sent to it.",
    note: "Why you want to join (optional)",
    signIn: "Already a member? Sign in",
    closed: "There is no waitlist here",
    closedHint: "Check the link, or ask a member for an invitation.",
    waiting: "You are on the waitlist",
    waitingHint:
      "Keep this link, and share it with nobody. Once an admin of {{workspace}} admits you, it lets you in. No mail will come, so look here again.",
    admitted: "You are admitted",
    admittedHint: "Pick a handle, and {{workspace}} is open to you.",
    declined: "Your request was declined",
    declinedHint: "If that is a mistake, ask someone at {{workspace}} for an invitation.",
    copyLink: "Copy your link",
    check: "Check again",
    join: "Create your account",
    notFound: "Your request cannot be shown",
    askAgain: "Ask again",
  },
  zh: {
    notAMember: "还不是成员？",
    ask: "申请加入",
    askTitle: "申请加入 {{workspace}}",
    askHint: "由管理员决定。你会得到一个链接，用来查看结果。",
    name: "你的名字",
    email: "邮箱",
    emailHint: "方便管理员确认你的身份。不会向它发送邮件。",
    note: "申请理由（可选）",
    signIn: "已经是成员？去登录",
    closed: "这里没有候补名单",
    closedHint: "请检查链接，或向成员索取邀请。",
    waiting: "你已加入候补名单",
    waitingHint:
      "请保存此链接，不要分享给他人。{{workspace}} 的管理员批准后，即可通过它加入。不会有邮件通知，请稍后再来查看。",
    admitted: "申请已通过",
    admittedHint: "选好用户名，就可以进入 {{workspace}}。",
    declined: "申请未通过",
    declinedHint: "如有误会，请向 {{workspace}} 的成员索取邀请。",
    copyLink: "复制你的链接",
    check: "再查一次",
    join: "创建账号",
    notFound: "无法显示你的申请",
    askAgain: "重新申请",
  },
});

refusalsInChinese({
  no_waitlist: "这里没有候补名单，请向成员索取邀请。",
  waitlist_full: "候补名单已满，请过几天再试。",
  no_such_place: "此链接已被使用或已过期。请登录，或重新申请。",
});
