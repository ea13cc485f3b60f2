import { strings } from "@/i18n";

export const t = strings("desktopControl", {
  en: {
    control: "Desktop control",
    on: "On",
    off: "Off",
    turnOn: "Turn on…",
    turnOff: "Turn off",
    confirm: "Turn on",
    confirmTitle: "Let agents use the desktop of {{name}}?",
    confirmHint:
      "Its agents can then see the screen and use the mouse and keyboard, as whoever is signed in there. They ask first, unless their autonomy is Full. Whoever can read the room sees their screenshots. A red sign on the screen shows that one is at work, and Esc stops it. Who can ask them and approve, even in a room that you cannot read: {{commanders}}.",
    notAllowed: "The operator can allow it with `CREWROOM_BUILT_IN_DESKTOP=on`.",
    no_display: "Crewroom has no display there. Start it from inside the desktop’s session.",
    wayland: "Wayland gives no permission for it. Log in there with an X11 session.",
    missing_extra: "Install it there with `pip install 'crewroom[control]'`.",
    unsupported_desktop: "It works only on Linux and Windows.",
    using: "{{name}} is using the desktop of {{computer}}",
    watch: "Watch",
    stop: "Stop",
    stopAgent: "Stop {{name}} using the desktop",
  },
  zh: {
    control: "桌面控制",
    on: "已开启",
    off: "已关闭",
    turnOn: "开启…",
    turnOff: "关闭",
    confirm: "开启",
    confirmTitle: "允许智能体使用“{{name}}”的桌面？",
    confirmHint:
      "开启后，这台电脑上的智能体能看到屏幕，并以当前登录用户的身份使用鼠标和键盘。除非自主程度为“完全”，它们都会先征求批准。能查看房间的人都能看到它们的截图。智能体操作时，屏幕上会显示红色提示条，按 Esc 即可停止。能指挥它们并批准操作的人（即使在你看不到的房间里）：{{commanders}}。",
    notAllowed: "运维人员可以用 `CREWROOM_BUILT_IN_DESKTOP=on` 允许使用。",
    no_display: "那里的 Crewroom 没有可用的显示器。请在桌面会话中启动它。",
    wayland: "Wayland 不授予这项权限。请在那里改用 X11 会话登录。",
    missing_extra: "请在那里运行 `pip install 'crewroom[control]'` 来安装。",
    unsupported_desktop: "仅支持 Linux 和 Windows。",
    using: "{{name}} 正在使用“{{computer}}”的桌面",
    watch: "查看",
    stop: "停止",
    stopAgent: "停止 {{name}} 使用桌面",
  },
});
