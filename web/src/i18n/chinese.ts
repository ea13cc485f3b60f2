// The Chinese for what the server says. Only a reader of Chinese loads it.
import type { Refusal } from "@/api/client";
import { translator } from "./templates";

export { desktopDeed } from "./desktopDeeds";

type Table = Record<string, string>;
type Tables = Partial<Record<"refusals" | "sentences" | "parts" | "fields", Table>>;

const FILES = Object.values(import.meta.glob<Tables>("./server/*.ts", { eager: true }));
const all = (name: keyof Tables) => new Map(FILES.flatMap((file) => Object.entries(file[name] ?? {})));

const [REASONS, FIELDS] = [all("refusals"), all("fields")];
const { whole, inParts } = translator(Object.fromEntries([...all("sentences"), ...all("parts")]));

export const sentence = (english: string) => inParts(english.trim());

function wrongFields(fields: Table): string {
  const each = Object.entries(fields).map(
    ([name, problem]) => `${FIELDS.get(name.replace(/\.\d+$/, "")) ?? name}：${sentence(problem) ?? problem}`,
  );
  return `填写的内容有误，请修改后重试。${each.join("；")}`;
}

export function refusal({ reason, message, data }: Refusal): string | undefined {
  if ((reason === "bad_input" || reason === "too_large") && data.fields)
    return wrongFields(data.fields as Table);
  const byReason = REASONS.get(reason)?.replace(/\{\{(\w+)\}\}/g, (_, name) =>
    name === "detail" ? `（${sentence(message) ?? message}）` : String(data[name]),
  );
  return whole(message) ?? byReason ?? sentence(message);
}
