import clsx from "clsx";
import { createElement, Fragment, memo, useMemo, useState } from "react";
import { spelledOut } from "@/features/turns/Code";
import { formatNumber } from "@/i18n/format";
import { useColours } from "./colours";
import { type Line, type Spot, spotOf } from "./patch";
import { between, piecesOf } from "./pieces";
import { t } from "./strings";

const SHOWN_AT_FIRST = 1_000;
const LOOKS = {
  same: { sign: " ", row: "", words: "" },
  added: { sign: "+", row: "bg-ok-soft/70", words: "bg-ok/25" },
  removed: { sign: "−", row: "bg-danger-soft/70", words: "bg-danger/25" },
};

interface LinesProps {
  /** One line, or the two sides of a split row. */
  cells: (Line | undefined)[];
  onComment?: (spot: Spot) => void;
}

export const Lines = memo(function Lines({ cells: [left, ...rest], onComment }: LinesProps) {
  const [right] = rest;
  const look = "grid font-mono text-xs leading-5 touch:leading-7";
  if (rest.length === 0)
    return (
      <div className={look}>{left && <Cell line={left} sides={["old", "new"]} onComment={onComment} />}</div>
    );
  const blank = <div className="bg-sunken" />;
  return (
    <div className={clsx(look, "grid-cols-2 divide-x")}>
      {left ? <Cell line={left} sides={["old"]} onComment={onComment} /> : blank}
      {right ? <Cell line={right} sides={["new"]} onComment={onComment} /> : blank}
    </div>
  );
});

function Cell({ line, sides, onComment }: { line: Line; sides: Spot["side"][] } & Omit<LinesProps, "cells">) {
  const spot = spotOf(line);
  const { sign, row } = LOOKS[line.kind];
  const gutter = (
    <>
      {sides.map((side) => (
        <span
          key={side}
          data-text={line[side]}
          className={clsx(
            "w-9 text-right before:content-[attr(data-text)] md:w-11",
            sides.length > 1 && side !== spot.side && "max-md:hidden",
          )}
        />
      ))}
      <span data-text={sign} className="w-6 text-center before:content-[attr(data-text)]" />
    </>
  );
  const look = "relative flex shrink-0 select-none items-start text-faint outline-none";
  return (
    <div
      data-line={line.kind}
      className={clsx(
        "group/line flex min-w-0 -outline-offset-1 outline-accent has-[[data-stop]:focus-visible]:outline",
        row,
      )}
    >
      {onComment ? (
        <button
          type="button"
          data-stop
          tabIndex={-1}
          aria-label={t(`commentOn_${line.kind}`, { line: spot.line })}
          onClick={() => onComment(spot)}
          className={look}
        >
          {gutter}
          <span className="absolute top-0.5 touch:top-1.5 right-1 hidden size-4 rounded bg-accent font-sans font-semibold text-on-accent leading-4 before:content-['+'] group-hover/line:block" />
        </button>
      ) : (
        <span data-stop tabIndex={-1} className={look}>
          {gutter}
        </span>
      )}
      <Text line={line} />
    </div>
  );
}

function Text({ line }: { line: Line }) {
  const colours = useColours(line);
  const [whole, setWhole] = useState(false);
  const left = whole ? 0 : line.text.length - SHOWN_AT_FIRST;
  const pieces = useMemo(() => piecesOf(line, colours), [line, colours]);
  const parts = (left > 0 ? between(pieces, 0, SHOWN_AT_FIRST) : pieces).map(({ text, colour, changed }) =>
    changed
      ? createElement(
          line.kind === "added" ? "ins" : "del",
          { className: clsx("rounded-xs no-underline", LOOKS[line.kind].words) },
          spelledOut(text),
        )
      : createElement("span", { className: colour }, spelledOut(text)),
  );
  return (
    <code className="min-h-5 min-w-0 flex-1 whitespace-break-spaces wrap-anywhere pr-2 [tab-size:4]">
      {createElement(Fragment, null, ...parts)}
      {left > 0 && (
        <button type="button" onClick={() => setWhole(true)} className="link ml-2 select-none font-sans">
          {t("showRest", { count: left, amount: formatNumber(left) })}
        </button>
      )}
      {line.unended && <span className="ml-3 select-none font-sans text-faint italic">{t("noNewline")}</span>}
    </code>
  );
}
