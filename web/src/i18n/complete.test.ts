// The server's own words are checked by tests/web/test_chinese.py.
import { expect, test } from "vitest";
import { untranslated } from "@/testing/untranslated";

const SOURCES = Object.entries(
  import.meta.glob<string>(["../**/*.{ts,tsx}", "!**/*.test.*", "!../api/schema.ts", "!../testing/*"], {
    eager: true,
    query: "?raw",
    import: "default",
  }),
);

/** Examples of what to type, which are the same in any language. */
const EXAMPLES = ["@all", "goose acp", "github", "Authorization", "npx -y", "https://"];

test("no string lacks its Chinese, and no word is outside a table", { timeout: 120_000 }, async () => {
  expect(SOURCES.length).toBeGreaterThan(500);
  const faults = await Promise.all(
    SOURCES.map(async ([file, source]) =>
      (await untranslated(source, file))
        .filter((fault) => !EXAMPLES.some((example) => fault.startsWith(`“${example}`)))
        .map((fault) => `${file}: ${fault}`),
    ),
  );
  expect(faults.flat()).toEqual([]);
});

test("no two tables share a name, which would mix their strings", () => {
  const names = SOURCES.flatMap(([, source]) => source.match(/= strings\("\w+"/g) ?? []);
  expect(names.filter((name, place) => names.indexOf(name) !== place)).toEqual([]);
});

test.each([
  [`strings("x", { en: { save: "Save" }, zh: {} })`, "save has no Chinese"],
  [`strings("x", { en: { save: "Save" }, zh: { save: "" } })`, "save has no Chinese"],
  [`strings("x", { en: {}, zh: { save: "保存" } })`, "save has no English"],
  [`strings("x", { en: { save: "Save" }, zh: { save: "Save" } })`, "save is English in Chinese"],
  [`strings("x", { en: { hi: "Hi {{name}}" }, zh: { hi: "你好" } })`, "hi has other placeholders in Chinese"],
  [`strings("x", { en: { hi: "Hi" }, zh: { hi: "你好 {{name}}" } })`, "hi has other placeholders in Chinese"],
  [`strings("x", { en: { cat_one: "A cat" }, zh: {} })`, "cat has no plural"],
  ["<p>Save {name}</p>", "“Save” is in no table"],
  ["<p>保存</p>", "“保存” is in no table"],
  [`<p>{busy ? "Saving" : t("save")}</p>`, "“Saving” is in no table"],
  [`<a aria-label="Close" />`, "“Close” is in no table"],
  [`<a title={name ?? "Untitled"} />`, "“Untitled” is in no table"],
  [`<input placeholder="Your name" />`, "“Your name” is in no table"],
  [`toast("Saved")`, "“Saved” is in no table"],
])("the check finds %s", async (source, fault) => {
  expect(await untranslated(source, "example.tsx")).toEqual([fault]);
});
