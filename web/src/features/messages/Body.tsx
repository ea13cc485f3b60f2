import { useState } from "react";
import type { Message } from "@/api";
import { Markdown } from "@/features/markdown";
import { ParallelMark } from "@/features/subagents";
import { Attachments } from "./Attachments";
import { t } from "./strings";

const FOLDED_CHARACTERS = 6000;
const FOLDED_LINES = 100;

type BodyProps = Pick<Message, "text" | "attachments"> &
  Partial<Pick<Message, "mentions" | "edited_at" | "parallel">>;

/** A message's text and files. A very long text shows only its start until asked. */
export function Body({ text, attachments, mentions, edited_at, parallel }: BodyProps) {
  const [whole, setWhole] = useState(false);
  const start = text.slice(0, FOLDED_CHARACTERS).split("\n", FOLDED_LINES).join("\n");
  const long = start.length < text.length;
  return (
    <>
      {text && (
        <Markdown
          text={whole ? text : start}
          mentions={mentions}
          suffix={edited_at ? t("edited") : undefined}
        />
      )}
      {long && (
        <button
          type="button"
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
          className="link reach my-1 font-medium text-sm"
        >
          {t(whole ? "showLess" : "showAll")}
        </button>
      )}
      {parallel && <ParallelMark />}
      <Attachments files={attachments} />
    </>
  );
}
