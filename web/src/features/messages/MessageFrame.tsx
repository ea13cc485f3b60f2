import clsx from "clsx";
import type { ReactNode } from "react";
import { useMember } from "@/features/roster";
import { useOpenPanel } from "@/lib/panels";
import { AgentBadge, Avatar } from "@/ui";

interface MessageFrameProps {
  author: string;
  /** Beside the name, such as the time. */
  aside?: ReactNode;
  /** It follows the same author's message, so `aside` takes the avatar's place and the name is left out. */
  continued?: boolean;
  children: ReactNode;
}

export function MessageFrame({ author, aside, continued, children }: MessageFrameProps) {
  const member = useMember(author);
  const openPanel = useOpenPanel();
  const showProfile = () => openPanel({ member: author });
  return (
    <div className={clsx("flex gap-3 px-3 pb-0.5 md:px-5", continued ? "pt-0.5" : "pt-2")}>
      <div className="relative w-8 shrink-0">
        {continued ? (
          <span className="absolute top-[3px] right-0 whitespace-nowrap text-2xs text-faint">{aside}</span>
        ) : (
          <button type="button" tabIndex={-1} aria-hidden onClick={showProfile} className="reach mt-1 block">
            <Avatar member={member} />
          </button>
        )}
      </div>
      <div className="min-w-0 max-w-4xl flex-1">
        {!continued && (
          <div className="flex items-center gap-2">
            <button
              type="button"
              onClick={showProfile}
              className="truncate touch:-my-1.5 touch:py-1.5 font-semibold hover:underline"
            >
              {member.name}
            </button>
            {member.kind === "agent" && <AgentBadge />}
            <span className="flex shrink-0 items-center gap-2 pt-px text-faint text-xs">{aside}</span>
          </div>
        )}
        {children}
      </div>
    </div>
  );
}
