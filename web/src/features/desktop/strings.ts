import { strings } from "@/i18n";

export const t = strings("desktop", {
  en: {
    app: "Desktop app",
    offer:
      "Crewroom in a window of its own, with a tray icon and notifications. Where the app is installed, this opens it on this server:",
    version: "Version {{version}}. These settings are for this computer.",
    released: "Crewroom {{version}} is available.",
    serverIsNewer:
      "This server runs Crewroom {{version}}, which is newer than this app. Update the app in the way that you installed it.",
    getIt: "Get it",
    startAtLogin: "Start at login",
    startAtLoginHint: "It starts in the tray, with no window.",
    closeToTray: "Keep running when the window is closed",
    closeToTrayHint: "Notifications still come, and the tray icon opens the window again.",
    noTray: "This desktop has no tray, so closing the window quits.",
    server: "Server",
    thisComputer: "This computer",
    elsewhere: "The app opens on this server each time.",
    inTheClear: "This connection is not encrypted. Use it only on a network that you trust.",
    changeServer: "Change server",
  },
  zh: {
    app: "桌面应用",
    offer: "在独立窗口中使用 Crewroom，带有托盘图标和通知。在装有该应用的电脑上，用这条命令连接到本服务器：",
    version: "版本 {{version}}。这些设置只作用于这台电脑。",
    released: "Crewroom {{version}} 已发布。",
    serverIsNewer: "这台服务器运行的是 Crewroom {{version}}，比本应用新。请按当初的安装方式更新应用。",
    getIt: "获取",
    startAtLogin: "登录时启动",
    startAtLoginHint: "启动后停留在托盘，不显示窗口。",
    closeToTray: "关闭窗口后继续运行",
    closeToTrayHint: "仍会收到通知，点击托盘图标可重新打开窗口。",
    noTray: "这个桌面环境没有托盘，关闭窗口即退出。",
    server: "服务器",
    thisComputer: "这台电脑",
    elsewhere: "应用每次启动都会打开这台服务器。",
    inTheClear: "此连接未加密。请只在可信的网络中使用。",
    changeServer: "更换服务器",
  },
});
