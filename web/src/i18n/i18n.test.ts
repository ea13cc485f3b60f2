import { beforeEach, expect, test, vi } from "vitest";
import { Refusal } from "@/api/client";
import { setLanguage, strings } from "@/i18n";
import { explain, inWords } from "./refusals";

vi.stubGlobal("localStorage", { setItem() {} });
beforeEach(() => setLanguage("en"));

const t = strings("example", {
  en: { said: "{{name}} said {{text}}", cat_one: "{{count}} cat", cat_other: "{{count}} cats" },
  zh: { said: "{{name}} 说 {{text}}", cat: "{{count}} 只猫" },
});

test("plurals follow the language", async () => {
  expect([t("cat", { count: 1 }), t("cat", { count: 2 })]).toEqual(["1 cat", "2 cats"]);
  await setLanguage("zh");
  expect(t.inBoth("cat", { count: 1 })).toEqual(["1 只猫", "1 cat"]);
});

test.each(["$t(cat)", "<b>&", "$& $1", "{{other}}"])("a name like %s stays as it is", (name) => {
  expect(t("said", { name, text: "hi" })).toBe(`${name} said hi`);
});

test.each([
  ["name_taken", "#$& {1} is in use. Pick another name.", {}, "#$& {1} 已被使用，请换个名称。"],
  ["already_claimed", "@ben has T-4.", { member: "ben" }, "@ben 已经在处理这个任务。"],
  ["bad_folder", "It is cursed.", {}, "无法使用这个文件夹，请检查路径或另选一个。（It is cursed.）"],
  ["bad_input", "", { fields: { name: "String should have at most 80 characters" } }, "名称：最多 80 个字符"],
  ["something_new", "Not now.", {}, "Not now."],
])("a refusal for %s keeps its details in Chinese", async (reason, message, data, chinese) => {
  const refusal = new Refusal(409, reason, message, data);
  expect(explain(refusal)).toBe(message);
  await setLanguage("zh");
  expect(explain(refusal)).toContain(chinese);
});

test.each([
  [
    "Codex has no credit left. It said: “Quota exceeded. Pay up.” Add credit to its account or raise that account's cap, then try again.",
    "Codex 的余额已用完。它说：“Quota exceeded. Pay up.”。请为它的账户充值或调高账户上限，然后重试。",
  ],
  [
    "The provider local at http://x.test/v1 cannot be reached. Check that it is running, and its base URL in Settings, under Models.",
    "连不上 服务商 local（http://x.test/v1）。请确认它在运行，并在“设置 › 模型”中检查它的地址。",
  ],
  ["It was tried 3 times. It was stopped.", "已尝试 3 次。它被停止了。"],
  ["It was stopped. Who knows why. The check failed.", "它被停止了。Who knows why. 检查未通过。"],
  ["It will be tried again.", "稍后会再试一次。"],
])("sentences within sentences are translated, and what is quoted is not: %s", async (english, chinese) => {
  await setLanguage("zh");
  expect(inWords(english)).toBe(chinese);
});
