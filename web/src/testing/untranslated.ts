// Finds words in the app's source that a reader of Chinese would meet in English.
import { parseAst, transformWithEsbuild } from "vite";

// biome-ignore lint/suspicious/noExplicitAny: any node of a syntax tree
type Node = any;

/** The same in both languages. */
const NAMES =
  /\b(Crewroom|Claude( Code| Desktop)?|Codex|ChatGPT|Cursor|Gemini CLI|OpenCode|OpenAI|Anthropic|Telegram|GitHub|Markdown|Pod|Token|Webhook|Shell|Ctrl|Shift|Alt|Enter|Esc|Tab|AppID|AppSecret)\b/g;
const SPOKEN =
  /^(aria-(label|description|valuetext|placeholder|roledescription)|title|placeholder|alt|label|hint|description|action|detail)$/;
const TOASTS = ["toast", "toastProblem", "useTitle"];
const PLACEHOLDER = /\{\{(\w+)\}\}/g;

/** Names, abbreviations, and anything like an address, a path or a command's flag are not English. */
const hasEnglish = (text: string) =>
  /[A-Za-z][a-z]/.test(
    text
      .replace(PLACEHOLDER, "")
      .replace(NAMES, "")
      .replace(/`[^`]*`|\S*\w[./:@_=]+\w\S*/g, ""),
  );
const hasChinese = (text: string) => /\p{Script=Han}/u.test(text);

function* nodesOf(node: Node): Generator<Node> {
  if (node?.type) yield node;
  if (typeof node === "object" && node) for (const child of Object.values(node)) yield* nodesOf(child);
}

/** The fixed words that an expression may come to. */
function wordsOf(node: Node): string[] {
  switch (node?.type) {
    case "JSXText":
    case "Literal":
      return typeof node.value === "string" ? [node.value.trim()] : [];
    case "TemplateLiteral":
      return [...node.quasis.map((part: Node) => part.value.cooked), ...node.expressions.flatMap(wordsOf)];
    case "JSXExpressionContainer":
      return wordsOf(node.expression);
    case "ConditionalExpression":
      return [node.consequent, node.alternate].flatMap(wordsOf);
    case "LogicalExpression":
      return wordsOf(node.right);
    default:
      return [];
  }
}

function shownBy(node: Node): Node[] {
  if (node.type === "JSXAttribute") return SPOKEN.test(node.name.name) ? [node.value] : [];
  if (node.type === "CallExpression") return TOASTS.includes(node.callee.name) ? [node.arguments[0]] : [];
  if (node.type === "Property") return node.key.name === "label" ? [node.value] : [];
  const isCode = ["code", "Kbd", "Snippet", "style"].includes(node.openingElement?.name.name);
  return isCode ? [] : (node.children ?? []);
}

const entriesOf = (object: Node): [string, Node][] =>
  object.properties.map(({ key, value }: Node) => [key.name ?? key.value, value]);
const textsOf = (object: Node) =>
  new Map(entriesOf(object).map(([key, value]) => [key, wordsOf(value).join("")]));
const placeholdersOf = (text: string) => [...new Set(text.match(PLACEHOLDER))].sort().join();

function* faultsOfTable(table: Node): Generator<string> {
  const languages = Object.fromEntries(entriesOf(table));
  const [en, zh] = [textsOf(languages.en), textsOf(languages.zh)];
  for (const [name, english] of en) {
    const key = name.replace(/_(one|other)$/, "");
    const chinese = zh.get(key);
    if (name.endsWith("_one")) {
      if (!en.has(`${key}_other`)) yield `${key} has no plural`;
    } else if (!chinese && english) yield `${key} has no Chinese`;
    else if (placeholdersOf(chinese ?? "") !== placeholdersOf(english))
      yield `${key} has other placeholders in Chinese`;
    else if (chinese && !hasChinese(chinese) && hasEnglish(chinese)) yield `${key} is English in Chinese`;
  }
  for (const key of zh.keys()) if (!en.has(key) && !en.has(`${key}_other`)) yield `${key} has no English`;
}

export async function untranslated(source: string, file: string): Promise<string[]> {
  const { code } = await transformWithEsbuild(source, file, { jsx: "preserve", tsconfigRaw: "{}" });
  const faults: string[] = [];
  const inTables = new Set<Node>();
  for (const node of nodesOf(parseAst(code, { jsx: true }))) {
    if (node.type === "CallExpression" && node.callee.name === "strings") {
      faults.push(...faultsOfTable(node.arguments[1]));
      for (const part of nodesOf(node)) inTables.add(part);
    }
    if (inTables.has(node)) continue;
    const words = shownBy(node).flatMap(wordsOf);
    faults.push(
      ...words
        .filter((text) => hasEnglish(text) || hasChinese(text))
        .map((text) => `“${text}” is in no table`),
    );
  }
  return faults;
}
