import { Link } from "@tanstack/react-router";
import { MessageSquare, Pencil } from "lucide-react";
import { AgentActions, AgentDetails, AgentState, useAgent } from "@/features/agents";
import { useOpenDirect } from "@/features/rooms";
import { useMe, useMember } from "@/features/roster";
import { Avatar, Badge, Button, buttonClass, Notice, SidePanel } from "@/ui";
import { PersonActions } from "./PersonActions";
import { t } from "./strings";

export function MemberPanel({ handle }: { handle: string }) {
  const me = useMe();
  const member = useMember(handle);
  const agent = useAgent(handle);
  const openDirect = useOpenDirect();
  const person = member.kind === "person" && member.active;
  return (
    <SidePanel title={t("profile")}>
      <div className="flex items-center gap-4">
        <Avatar member={member} size={60} presence={member.active} />
        <div className="min-w-0">
          <div className="flex flex-wrap items-center gap-x-2">
            <h3 className="wrap-anywhere font-semibold text-xl tracking-tight">{member.name}</h3>
            {agent && <AgentState agent={agent} />}
            {person && <Badge>{t(`role_${member.role}`)}</Badge>}
          </div>
          <p className="wrap-anywhere text-sm text-soft">
            @{member.handle}
            {member.title && ` · ${member.title}`}
          </p>
        </div>
      </div>
      {member.active ? (
        <div className="flex flex-wrap items-center gap-2 touch:gap-1 touch:*:px-2">
          <Button icon={MessageSquare} onClick={() => openDirect(handle)}>
            {t("message")}
          </Button>
          {handle === me.handle && (
            <Link to="/settings" className={buttonClass()}>
              <Pencil />
              {t("editProfile")}
            </Link>
          )}
          {agent && <AgentActions spread agent={agent} />}
          {person && <PersonActions person={member} />}
        </div>
      ) : (
        <Notice>{t("gone")}</Notice>
      )}
      {agent && <AgentDetails agent={agent} />}
    </SidePanel>
  );
}
