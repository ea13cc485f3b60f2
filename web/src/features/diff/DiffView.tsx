import clsx from "clsx";
import { ListTree } from "lucide-react";
import { type FocusEvent, type ReactNode, useCallback, useMemo, useState } from "react";
import type { Diff, FileChange, Finding } from "@/api";
import { myKey } from "@/features/roster";
import { formatNumber } from "@/i18n/format";
import { useWide } from "@/lib/media";
import { readStored, writeStored } from "@/lib/stored";
import { IconButton, Input, Notice, Popover } from "@/ui";
import { isAt, setDraft, useDrafts } from "./drafts";
import { FileEntry, FileHeader, FileNote } from "./Files";
import { Lines } from "./Lines";
import type { Spot } from "./patch";
import { DraftRemark, Remark } from "./Remarks";
import { draftKey, fileKey, isAbout, lineKey, type Row, rowsOf } from "./rows";
import { t } from "./strings";
import { Toolbar } from "./Toolbar";
import { useFolding } from "./useFolding";
import { useKeys } from "./useKeys";
import { useRowList } from "./useRowList";

const SPLIT = "splitDiff";

interface DiffViewProps {
  task: string;
  /** The delivery's id. */
  delivery: string;
  diff: Diff;
  findings: Finding[];
  /** When the author will get a new comment. With none, no comment can be added. */
  commentHint?: string;
  isRemovable: (finding: Finding) => boolean;
  /** At the start of the toolbar. */
  picker: ReactNode;
  /** Above the first file. */
  children: ReactNode;
}

export function DiffView(props: DiffViewProps) {
  const { task, delivery, diff, findings, commentHint, isRemovable } = props;
  const [wantsSplit, setWantsSplit] = useState(() => readStored(myKey(SPLIT)) === true);
  const split = useWide() && wantsSplit;
  const [query, setQuery] = useState("");
  const [listOpen, setListOpen] = useState(false);
  const { isViewed, isFolded, fold, setAsViewed } = useFolding(task, diff.commit, findings);
  const files = useMemo(
    () => diff.files.filter(({ path }) => path.toLowerCase().includes(query.trim().toLowerCase())),
    [diff, query],
  );
  // As text, so that typing in a draft does not lay the rows out again.
  const spots = useDrafts((all) =>
    JSON.stringify(
      all.filter((draft) => draft.delivery === delivery),
      ["path", "side", "line"],
    ),
  );
  const rows = useMemo(
    () => rowsOf(files, { split, findings, drafts: JSON.parse(spots), isFolded }),
    [files, split, findings, spots, isFolded],
  );
  const remarks = useMemo(
    () => new Map(diff.files.map((file) => [file, findings.filter((each) => isAbout(file, each)).length])),
    [diff, findings],
  );
  const list = useRowList(rows);
  const { setCursor } = list;

  const comment = useCallback(
    (spot: Spot) => {
      if (!useDrafts.getState().some(isAt(delivery, spot))) setDraft(delivery, spot, "");
      setCursor({ key: draftKey(spot), align: "auto" });
    },
    [delivery, setCursor],
  );
  const openFile = useCallback(
    (file: FileChange) => {
      fold([file], false);
      setListOpen(false);
      setCursor({ key: fileKey(file), align: "start" });
    },
    [fold, setCursor],
  );
  // Folding a file from its middle would leave the reader somewhere in the next ones.
  const stayAt = (file: FileChange) => setCursor({ key: fileKey(file), align: "auto" });
  function onFold(file: FileChange, folded: boolean) {
    fold([file], folded);
    stayAt(file);
  }
  function onViewed(file: FileChange, viewed: boolean) {
    setAsViewed(file, viewed);
    stayAt(file);
  }
  function onSplit(on: boolean) {
    setWantsSplit(on);
    writeStored(myKey(SPLIT), on);
    // The rows change, and the reader stays at the same line.
    const row = rows[list.here];
    const line = row?.kind === "lines" ? (row.cells[0] ?? row.cells[1]) : undefined;
    const first = line?.kind === "added" ? (line.partner ?? line) : line;
    if (row?.file) setCursor({ key: first ? lineKey(first) : row.key, align: "auto" });
  }
  useKeys(rows, list, {
    comment: commentHint ? comment : undefined,
    toggleViewed: (file) => onViewed(file, !isViewed(file)),
    toggleFolded: (file) => onFold(file, !isFolded(file)),
    toggleSplit: () => onSplit(!wantsSplit),
  });

  function follow({ currentTarget, target }: FocusEvent, { key }: Row) {
    const cell = [...currentTarget.querySelectorAll("[data-stop]")].indexOf(target);
    setCursor((old) =>
      old?.key === key && old.align && target.matches(":focus-visible")
        ? old
        : { key, cell: Math.max(cell, 0) },
    );
  }

  function backToLine(index: number) {
    const line = rows.slice(0, index).findLast(({ kind }) => kind === "lines");
    if (line) setCursor({ key: line.key, align: "auto" });
  }

  const remark = (finding: Finding, adrift: boolean) => (
    <Remark key={finding.id} {...{ task, finding, adrift }} removable={isRemovable(finding)} />
  );

  function draw(row: Row, index: number) {
    switch (row.kind) {
      case "top":
        return (
          <div className="flex flex-col gap-3 p-3 md:p-5">
            {props.children}
            {findings
              .filter((finding) => !diff.files.some((file) => isAbout(file, finding)))
              .map((finding) => remark(finding, true))}
            {diff.more_files > 0 && (
              <Notice tone="warn">
                {t("moreFiles", { count: diff.more_files, amount: formatNumber(diff.more_files) })}
              </Notice>
            )}
          </div>
        );
      case "file":
        return (
          <FileHeader
            file={row.file}
            folded={row.folded}
            remarks={row.remarks}
            viewed={isViewed(row.file)}
            onFold={(folded) => onFold(row.file, folded)}
            onViewed={(viewed) => onViewed(row.file, viewed)}
          />
        );
      case "hunk":
        return <p className="truncate bg-hover px-3 font-mono text-2xs text-faint leading-6">{row.header}</p>;
      case "lines":
        return <Lines cells={row.cells} onComment={commentHint ? comment : undefined} />;
      case "note":
        return <FileNote file={row.file} />;
      case "finding":
        return <Inset>{remark(row.finding, row.adrift)}</Inset>;
      case "draft":
        return (
          <Inset>
            <DraftRemark
              {...{ task, delivery }}
              spot={row.spot}
              hint={commentHint ?? ""}
              onDone={() => backToLine(index)}
            />
          </Inset>
        );
      case "end":
        return (
          <p className="h-24 border-t p-5 text-faint text-sm">
            {query && files.length === 0 && t("noMatch")}
          </p>
        );
    }
  }

  const current = rows[list.here]?.file ?? files[0];
  const fileList = (
    <>
      <Input
        type="search"
        aria-label={t("filter")}
        placeholder={t("filter")}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
        className="shrink-0 text-sm"
      />
      <ul aria-label={t("files")} className="-mx-1 mt-2 min-h-0 overflow-y-auto px-1">
        {files.map((file) => (
          <FileEntry
            key={file.path}
            file={file}
            current={file === current}
            viewed={isViewed(file)}
            remarks={remarks.get(file) ?? 0}
            onOpen={openFile}
          />
        ))}
      </ul>
    </>
  );

  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <Toolbar
        files={diff.files}
        viewed={diff.files.filter(isViewed).length}
        split={split}
        allFolded={rows.length === files.length + 2}
        onSplit={onSplit}
        onFoldAll={(folded) => fold(files, folded)}
      >
        <Popover
          label={t("files")}
          open={listOpen}
          onOpenChange={setListOpen}
          trigger={<IconButton icon={ListTree} label={t("files")} className="-mx-1 @4xl:hidden" />}
          className="flex w-80 flex-col p-2"
        >
          {fileList}
        </Popover>
        {props.picker}
      </Toolbar>
      <div className="flex min-h-0 flex-1">
        <div className="@4xl:flex hidden w-56 shrink-0 flex-col border-r p-2">{fileList}</div>
        <section
          ref={list.scroller}
          aria-label={t("diff")}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys lead from here into the lines
          tabIndex={0}
          className="min-w-0 flex-1 overflow-y-auto overflow-x-hidden overscroll-contain -outline-offset-2 [overflow-anchor:none]"
        >
          <div className="relative isolate" style={{ height: list.height }}>
            {list.items.map(({ key, index, start }) => {
              const row = rows[index];
              const stuck = index === list.stuck;
              return (
                row && (
                  // biome-ignore lint/a11y/noStaticElementInteractions: it only notes where the focus went
                  <div
                    key={key}
                    ref={list.measure}
                    data-index={index}
                    style={{ top: stuck ? 0 : start }}
                    onFocus={(event) => follow(event, row)}
                    className={clsx("scroll-mt-12 scroll-mb-5", stuck ? "sticky z-10" : "absolute inset-x-0")}
                  >
                    {draw(row, index)}
                  </div>
                )
              );
            })}
          </div>
        </section>
      </div>
    </div>
  );
}

const Inset = ({ children }: { children: ReactNode }) => (
  <div className="bg-sunken px-3 py-2 md:pl-12">{children}</div>
);
