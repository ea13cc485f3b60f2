// What an approval says that an agent would do on a desktop. `computer/desktop/wording.py` writes the English.
import { translator } from "./templates";

const QUOTED = /"(?:[^"\\]|\\.)*"…?/g;

const deeds = translator({
  "List the open windows": "列出打开的窗口",
  "Take a screenshot of {}": "截取 <{}>",
  "Read {}": "读取 <{}>",
  "Type over the text of {}": "替换 <{}> 的文字",
  "Type into {}": "向 <{}> 输入",
  "Press {} in {}": "在 <{2}> 按 {1}",
  "Drag {} to {}": "把 <{}> 拖到 <{}>",
  "Click {}": "点击 <{}>",
  "Double-click {}": "双击 <{}>",
  "Right-click {}": "右键点击 <{}>",
  "Scroll {}": "滚动 <{}>",
  "Focus {}": "聚焦 <{}>",
  "Toggle {}": "切换 <{}>",
});

const places = translator({
  "the whole screen": "整个屏幕",
  "the active window": "当前窗口",
  "window {}": "窗口 {}",
  "{} in window {}": "窗口 {2} 中的 {1}",
  "{} in a menu or popup": "菜单或弹出窗口中的 {}",
});

const ROLES = new Map(
  Object.entries({
    "push button": "按钮",
    button: "按钮",
    "check box": "复选框",
    "combo box": "下拉框",
    "menu item": "菜单项",
    text: "文本框",
    link: "链接",
  }),
);

/** Names stay as they came. Other programs wrote them, so they are kept out of the matching. */
export function desktopDeed(english: string): string | undefined {
  const names: string[] = [];
  // A key can be a quotation mark or a bracket.
  if (/^Press (?:(?! in ).)*["<>]/.test(english)) return undefined;
  return deeds
    .whole(english.replace(QUOTED, (name) => `"${names.push(name) - 1}"`))
    ?.replace(/<(.+?)>/g, (_, place) => places.whole(place) ?? place)
    .replace(/[a-z]+(?: [a-z]+)*(?= ")/g, (role) => ROLES.get(role) ?? role)
    .replace(/"(\d+)"/g, (_, number) => names[number] ?? "");
}
