import type { ReactNode } from "react";

export function Rows({ children }: { children: ReactNode }) {
  return <ul className="divide-y overflow-clip rounded-lg border empty:hidden">{children}</ul>;
}

interface RowProps {
  lead?: ReactNode;
  title: ReactNode;
  /** Beside the title. */
  badges?: ReactNode;
  detail?: ReactNode;
  /** Makes the whole row a button, apart from its children. */
  onOpen?: () => void;
  children?: ReactNode;
}

export function Row({ lead, title, badges, detail, onOpen, children }: RowProps) {
  const name = "min-w-0 truncate text-left font-medium";
  return (
    <li className="relative flex min-h-12 flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2 has-data-opens:hover:bg-hover">
      {lead && <span className="shrink-0 text-faint">{lead}</span>}
      <div className="min-w-32 flex-1">
        <div className="flex items-center gap-x-2 max-sm:flex-wrap">
          {onOpen ? (
            <button
              type="button"
              data-opens
              onClick={onOpen}
              className={`${name} after:absolute after:inset-0`}
            >
              {title}
            </button>
          ) : (
            <span className={name}>{title}</span>
          )}
          {badges}
        </div>
        {detail && <div className="wrap-anywhere text-faint text-sm">{detail}</div>}
      </div>
      {children && <div className="relative ml-auto flex shrink-0 items-center gap-1.5">{children}</div>}
    </li>
  );
}

/** In place of a list that is empty: what would fill it. */
export function NoRows({ children }: { children: ReactNode }) {
  return <p className="rounded-lg border border-dashed px-3 py-3 text-faint text-sm">{children}</p>;
}
