const en = {
  title: "Connect to your Crewroom",
  where: "On your computer, open Settings → Phone in Crewroom, and show the QR code.",
  scan: "Scan the QR code",
  address: "Or enter the server’s address",
  connect: "Connect",
  connecting: "Connecting…",
  cancel: "Cancel",
  back: "Back to HOST",
  retry: "Try HOST again",
  aim: "Point the camera at the code.",
  otherCode: "That is not a code from Crewroom. Show one in Settings → Phone.",
  noCamera: "The camera did not open. Allow it for Crewroom in the phone’s settings, or enter the address.",
  notAnAddress: "That is not a server’s address. Enter one such as crew.example.com.",
  loopback:
    "On a phone, HOST is the phone itself. Give the server an HTTPS address, as Settings → Phone describes.",
  plainHttp:
    "HOST uses plain HTTP, and this app needs HTTPS. Settings → Phone on your computer describes how to get it.",
  unreachable:
    "HOST cannot be reached. Check that the server runs, that its certificate is valid, and that your network or VPN is on.",
  unknownHost: "The server does not answer to the name HOST. Its operator must set --public-url to it.",
  notCrewroom: "HOST did not answer as a Crewroom server does. Check the address.",
};

const zh: typeof en = {
  title: "连接你的 Crewroom",
  where: "在电脑上打开 Crewroom 的“设置 → 手机”，显示二维码。",
  scan: "扫描二维码",
  address: "或输入服务器地址",
  connect: "连接",
  connecting: "正在连接…",
  cancel: "取消",
  back: "返回 HOST",
  retry: "重试 HOST",
  aim: "请将相机对准二维码。",
  otherCode: "这不是 Crewroom 的二维码。请在“设置 → 手机”里显示一个。",
  noCamera: "无法打开相机。请在手机的设置里允许 Crewroom 使用相机，或输入地址。",
  notAnAddress: "这不是服务器地址。请输入类似 crew.example.com 的地址。",
  loopback: "在手机上，HOST 指的是手机自己。请按“设置 → 手机”里的说明给服务器一个 HTTPS 地址。",
  plainHttp: "HOST 使用未加密的 HTTP，而本应用需要 HTTPS。电脑上的“设置 → 手机”里有配置说明。",
  unreachable: "无法连接 HOST。请确认服务器正在运行、证书有效，并且网络或 VPN 已开启。",
  unknownHost: "服务器不接受域名 HOST。请它的管理者把 --public-url 设为这个地址。",
  notCrewroom: "HOST 的响应不像 Crewroom 服务器。请检查地址。",
};

export type Text = keyof typeof en;

export const language = navigator.language.startsWith("zh") ? "zh-CN" : "en";

export const t = (text: Text, host = "") => (language === "en" ? en : zh)[text].replace("HOST", () => host);
