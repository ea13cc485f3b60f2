import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useMember } from "@/features/roster";
import { formatDateTime, formatWhen } from "@/i18n/format";
import { useOpenPanel } from "@/lib/panels";
import { Avatar } from "@/ui";

export function Facts({ children }: { children: ReactNode }) {
  return (
    <dl className="grid @sm:grid-cols-[7.5rem_1fr] grid-cols-[5.5rem_1fr] gap-x-3 gap-y-0.5 text-sm">
      {children}
    </dl>
  );
}

export function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="py-1 text-faint">{name}</dt>
      <dd className="wrap-anywhere min-w-0 self-center">{children}</dd>
    </>
  );
}

export const Unset = ({ children }: { children: string }) => <span className="text-faint">{children}</span>;

export function Who({ handle }: { handle: string }) {
  const member = useMember(handle);
  const openPanel = useOpenPanel();
  return (
    <button
      type="button"
      onClick={() => openPanel({ member: handle })}
      className="reach inline-flex max-w-full items-center gap-1.5 rounded align-top font-medium hover:underline"
    >
      <Avatar member={member} size={18} />
      <span className="truncate">{member.name}</span>
    </button>
  );
}

export const When = ({ at }: { at: string }) => (
  <time dateTime={at} title={formatDateTime(at)} className="whitespace-nowrap text-faint text-xs">
    {formatWhen(at)}
  </time>
);

export function Fold({
  summary,
  open,
  children,
}: {
  summary: ReactNode;
  open?: boolean;
  children: ReactNode;
}) {
  return (
    <details open={open} className="group/fold min-w-0">
      <summary className="flex w-fit list-none items-center gap-1 rounded text-sm text-soft hover:text-ink">
        {summary}
        <ChevronRight className="size-3.5 text-faint group-open/fold:rotate-90" />
      </summary>
      <div className="mt-2">{children}</div>
    </details>
  );
}
