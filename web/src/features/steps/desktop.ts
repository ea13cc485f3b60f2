import type { TurnStep } from "@/api";
import { t } from "./strings";

const DEEDS = [
  "windows",
  "screenshot",
  "tree",
  "click",
  "double_click",
  "right_click",
  "type",
  "key",
  "scroll",
  "drag",
  "focus",
  "toggle",
] as const;

/** What a step did on a desktop, and the picture that it got. Engines wrap a call in ways of their own. */
export function onDesktop({ tool, input, output }: Pick<TurnStep, "tool" | "input" | "output">) {
  if (tool !== "desktop_observe" && tool !== "desktop_act") return;
  const deed = DEEDS.find((each) => each === /"(?:what|action)":\s*"(\w+)"/.exec(input)?.[1]);
  const keys = /"keys":\s*"([^"]+)"/.exec(input)?.[1];
  return {
    action: t(deed ? `desktop_${deed}` : "desktop"),
    subject: keys ?? /^Done: [^"\n]*"((?:[^"\\]|\\.)*)"/m.exec(output)?.[1] ?? "",
    screenshot: /^Screenshot (file_\w+)$/m.exec(output)?.[1],
  };
}
