import { expect, test } from "vitest";
import { desktopDeed } from "./desktopDeeds";

test.each([
  ['Click push button "Save" in window "Order form"', '点击 窗口 "Order form" 中的 按钮 "Save"'],
  ['Click link "a\\" in window \\"b" in window "<c>"', '点击 窗口 "<c>" 中的 链接 "a\\" in window \\"b"'],
  ['Press ctrl+s in text "Name" in window "Form"', '在 窗口 "Form" 中的 文本框 "Name" 按 ctrl+s'],
  ['Drag (1, 2) in window "Go to" to (3, 4)', '把 窗口 "Go to" 中的 (1, 2) 拖到 (3, 4)'],
  ["Take a screenshot of the whole screen", "截取 整个屏幕"],
  ['Press " in window "Form"', undefined],
])("%s", (english, chinese) => expect(desktopDeed(english)).toBe(chinese));
