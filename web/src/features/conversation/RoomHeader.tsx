import { Link } from "@tanstack/react-router";
import { Folder, PanelRight, Pin, Search } from "lucide-react";
import { Suspense } from "react";
import type { RoomView } from "@/api";
import { RoomFigure } from "@/features/figure";
import { RoomBell } from "@/features/notifications";
import { ProjectHint } from "@/features/projects/ProjectHint";
import { partnerIn, RoomIcon, RoomName } from "@/features/rooms";
import { useRoster } from "@/features/roster";
import { WorkbenchControls } from "@/features/workbench";
import { type Panels, useOpenPanel, usePanels } from "@/lib/panels";
import { AgentBadge, Avatar, Button, buttonClass, IconButton, Tooltip, TopBar } from "@/ui";
import { t } from "./strings";

const MOST_FACES = 4;

export function RoomHeader({ room }: { room: RoomView }) {
  const named = useRoster();
  const openPanel = useOpenPanel();
  const { details } = usePanels();
  const toggle = (tab: Panels["details"]) => openPanel(details === tab ? {} : { details: tab });
  const partner = room.kind === "direct" ? named(partnerIn(room)) : undefined;
  const [folder] = Object.values(room.folders);
  return (
    <TopBar>
      <div className="@container flex min-w-0 flex-1 items-center gap-1 touch:gap-0">
        <RoomIcon room={room} size={partner ? 22 : 16} />
        <h1 className="flex min-w-0 font-semibold">
          <button
            type="button"
            onClick={() => (partner ? openPanel({ member: partner.handle }) : toggle("about"))}
            className="truncate rounded-md px-1 py-0.5 touch:h-11 touch:min-w-11 hover:bg-active"
          >
            <RoomName room={room} />
          </button>
        </h1>
        {partner?.kind === "agent" && <AgentBadge />}
        <p className="@md:visible invisible ml-1.5 min-w-0 flex-1 truncate text-faint text-sm">
          {partner?.title ?? room.topic}
        </p>
        {room.project && <ProjectHint project={room.project} onClick={() => toggle("about")} />}
        {folder && !room.project && (
          <Tooltip label={t("worksIn", { folder })}>
            <Button
              variant="ghost"
              size="sm"
              icon={Folder}
              onClick={() => toggle("about")}
              className="@max-xl:hidden"
            >
              <span className="max-w-32 truncate">{folder.split(/[\\/]/).findLast(Boolean)}</span>
            </Button>
          </Tooltip>
        )}
        {!partner && (
          <Button
            variant="ghost"
            size="sm"
            aria-label={t("members", { count: room.members.length })}
            onClick={() => toggle("members")}
            className="@max-sm:hidden px-1.5!"
          >
            <span className="flex gap-0.5">
              {room.members.slice(0, MOST_FACES).map((handle) => (
                <Avatar key={handle} member={named(handle)} size={20} />
              ))}
            </span>
            {room.members.length}
          </Button>
        )}
        <Suspense>{room.figure && <RoomFigure room={room} />}</Suspense>
        <WorkbenchControls />
        <Tooltip label={t("searchHere")}>
          <Link
            to="/search"
            search={{ in: room.id }}
            aria-label={t("searchHere")}
            className={`${buttonClass({ variant: "ghost", size: "sm" })} w-7 touch:w-11 px-0!`}
          >
            <Search />
          </Link>
        </Tooltip>
        {room.joined && <RoomBell room={room} />}
        <IconButton icon={Pin} label={t("pins")} onClick={() => toggle("pins")} className="@max-sm:hidden" />
        <IconButton icon={PanelRight} label={t("details")} onClick={() => toggle("about")} />
      </div>
    </TopBar>
  );
}
