import clsx from "clsx";
import { Check, ChevronRight, MessageSquare } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import type { FileChange } from "@/api";
import { spelledOut } from "@/features/turns/Code";
import { formatNumber } from "@/i18n/format";
import { Badge, CopyButton } from "@/ui";
import { t } from "./strings";

const TONES = { added: "ok", deleted: "danger", renamed: "accent" } as const;

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="flex shrink-0 gap-1.5 font-mono text-2xs tabular-nums">
      {added > 0 && <span className="text-ok">+{formatNumber(added)}</span>}
      {removed > 0 && <span className="text-danger">−{formatNumber(removed)}</span>}
    </span>
  );
}

function Remarks({ count }: { count: number }) {
  if (count === 0) return null;
  return (
    <span
      role="img"
      aria-label={t("comments", { count })}
      className="flex shrink-0 items-center gap-1 text-accent text-xs"
    >
      <MessageSquare className="size-3.5" />
      {count}
    </span>
  );
}

interface HeaderProps {
  file: FileChange;
  folded: boolean;
  viewed: boolean;
  remarks: number;
  onFold: (folded: boolean) => void;
  onViewed: (viewed: boolean) => void;
}

export function FileHeader({ file, folded, viewed, remarks, onFold, onViewed }: HeaderProps) {
  const name = spelledOut(file.old_path ? `${file.old_path} → ${file.path}` : file.path);
  return (
    <div className="flex h-10 touch:h-11 items-center gap-2 border-b bg-sunken pr-3 pl-1.5 shadow-[0_-1px_var(--color-line)]">
      <h3 className="flex min-w-0">
        <button
          type="button"
          data-stop
          title={name}
          aria-expanded={!folded}
          onClick={() => onFold(!folded)}
          className="flex h-8 touch:h-11 min-w-0 items-center gap-1.5 rounded-md px-1.5 font-medium font-mono text-xs -outline-offset-2"
        >
          <ChevronRight className={clsx("text-faint", !folded && "rotate-90")} />
          {/* A long path loses its start, and keeps the file's name. */}
          <span dir="rtl" className="truncate">
            <bdi dir="ltr">{name}</bdi>
          </span>
        </button>
      </h3>
      <CopyButton text={file.path} label={t("copyPath")} className="-ml-2 max-md:hidden" />
      {file.status !== "changed" && <Badge tone={TONES[file.status]}>{t(file.status)}</Badge>}
      {file.cut && <Badge tone="warn">{t("cutBadge")}</Badge>}
      <span className="flex-1" />
      <Remarks count={remarks} />
      <Counts {...file} />
      <label className="reach flex h-8 shrink-0 cursor-pointer items-center gap-1.5 pl-1 text-soft text-xs">
        <input
          type="checkbox"
          checked={viewed}
          onChange={({ target }) => onViewed(target.checked)}
          className="size-3.5 touch:size-4.5 accent-accent"
        />
        <span className="max-sm:sr-only">{t("viewed")}</span>
      </label>
    </div>
  );
}

/** Why a file shows no lines, or not all of them. */
export function FileNote({ file: { binary, cut, patch, status } }: { file: FileChange }) {
  function words() {
    if (binary) return t("binary");
    if (cut) return t(patch ? "cut" : "leftOut");
    return t(status === "renamed" ? "onlyRenamed" : status === "changed" ? "onlyMode" : "empty");
  }
  return (
    <p className={clsx("px-4 py-3 text-sm", cut ? "bg-warn-soft text-warn" : "text-faint")}>{words()}</p>
  );
}

interface EntryProps {
  file: FileChange;
  current: boolean;
  viewed: boolean;
  remarks: number;
  onOpen: (file: FileChange) => void;
}

export const FileEntry = memo(function FileEntry({ file, current, viewed, remarks, onOpen }: EntryProps) {
  const entry = useRef<HTMLButtonElement>(null);
  useEffect(() => void (current && entry.current?.scrollIntoView({ block: "nearest" })), [current]);
  const path = spelledOut(file.path);
  const slash = path.lastIndexOf("/");
  return (
    <li className="[contain-intrinsic-size:auto_2.5rem] [content-visibility:auto]">
      <button
        ref={entry}
        type="button"
        title={path}
        // The keys N and P lead through the files, so Tab need not stop at each.
        tabIndex={current ? 0 : -1}
        aria-current={current}
        onClick={() => onOpen(file)}
        className={clsx(
          "flex min-h-8 touch:min-h-11 w-full items-center gap-2 rounded-md px-2 py-1 text-left -outline-offset-2",
          current ? "bg-active" : "hover:bg-hover",
        )}
      >
        <span className="min-w-0 flex-1">
          <span
            className={clsx(
              "block truncate text-sm",
              viewed && "text-faint",
              file.status === "deleted" && "line-through",
            )}
          >
            {path.slice(slash + 1)}
          </span>
          {slash > 0 && <span className="block truncate text-2xs text-faint">{path.slice(0, slash)}</span>}
        </span>
        <Remarks count={remarks} />
        {viewed ? <Check role="img" aria-label={t("viewed")} className="text-ok" /> : <Counts {...file} />}
      </button>
    </li>
  );
});
