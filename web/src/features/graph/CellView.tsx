import clsx from "clsx";
import { ChevronsDownUp, ChevronsUpDown, Eye, EyeOff } from "lucide-react";
import { type CSSProperties, memo } from "react";
import type { Spend } from "@/api";
import { type Cell, faceOf, leftOf, WIDTH } from "./cells";
import { setClosed } from "./choices";
import { BranchFace, NodeFace, TurnFace } from "./faces";
import { t } from "./strings";
import { branchName, isSubagent, tintOf } from "./words";

type CellProps = Cell & {
  /** A turn's, as its events have added it up. */
  spend?: Spend;
  active: boolean;
  picked: boolean;
  tabStop: boolean;
  onPick: (id: string, inspect: boolean) => void;
};

const LOOKS = {
  turn: "rounded-xl border-(--tint)/45 bg-[color-mix(in_oklab,var(--tint)_7%,var(--color-raised))] shadow-card",
  branch: "rounded-full border-(--tint)/60 bg-raised shadow-card",
  node: "rounded-lg bg-raised shadow-card",
  aside: "rounded-full border-line-strong border-dashed bg-sunken",
};

export const CellView = memo(function CellView(cell: CellProps) {
  const { id, column, y, height, active, picked, tabStop, onPick } = cell;
  const look =
    cell.kind === "node"
      ? faceOf(cell.node).aside
        ? "aside"
        : "node"
      : cell.kind === "turn"
        ? "turn"
        : "branch";
  const place = { left: leftOf(column), top: y, width: WIDTH, height, "--tint": tintOf(column) };
  const tabIndex = tabStop ? 0 : -1;
  return (
    <div
      data-cell={id}
      data-kind={cell.kind}
      data-active={active || undefined}
      style={place as CSSProperties}
      className={clsx(
        "absolute flex animate-appear items-center border text-sm contain-layout contain-size hover:border-(--tint)",
        LOOKS[look],
        picked ? "border-accent! ring-2 ring-accent" : active && "border-(--tint)! ring-(--tint)/20 ring-4",
      )}
    >
      <button
        type="button"
        tabIndex={tabIndex}
        data-cursor={tabStop || undefined}
        aria-current={picked || undefined}
        onClick={() => onPick(id, true)}
        className="flex h-full min-w-0 flex-1 items-center gap-2 overflow-hidden rounded-[inherit] px-3 text-left"
      >
        {cell.kind === "node" ? (
          <NodeFace node={cell.node} turn={cell.turn} active={active} />
        ) : cell.kind === "turn" ? (
          <TurnFace turn={cell.turn} spend={cell.spend} branches={cell.closed ? cell.branches : 0} />
        ) : cell.kind === "task" ? (
          <BranchFace
            name={branchName(cell.task)}
            title={cell.task.title}
            task={cell.task}
            failed={isSubagent(cell.task) && cell.turn?.state === "failed"}
            active={active}
          />
        ) : (
          <BranchFace
            name={t("subagent")}
            title={cell.title.replace(/^(?:Subagent:|Agent|Task) /, "")}
            active={active}
          />
        )}
      </button>
      {cell.kind !== "node" && (
        <Toggle
          isTurn={cell.kind === "turn"}
          closed={cell.closed}
          tabIndex={tabIndex}
          onClick={() => {
            onPick(id, false);
            setClosed(id, !cell.closed);
          }}
        />
      )}
    </div>
  );
});

interface ToggleProps {
  isTurn: boolean;
  closed: boolean;
  tabIndex: number;
  onClick: () => void;
}

function Toggle({ isTurn, closed, ...props }: ToggleProps) {
  const Icon = isTurn ? (closed ? ChevronsUpDown : ChevronsDownUp) : closed ? EyeOff : Eye;
  const label = t(isTurn ? (closed ? "unfold" : "fold") : closed ? "show" : "hide");
  return (
    <button
      type="button"
      {...props}
      title={label}
      aria-label={label}
      className="mr-1.5 -ml-2 reach grid size-7 touch:size-9 shrink-0 place-items-center rounded-full text-faint hover:bg-active hover:text-ink"
    >
      <Icon className="size-3.5" />
    </button>
  );
}
