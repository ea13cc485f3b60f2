import { MessageSquare, UserPlus } from "lucide-react";
import { useState } from "react";
import type { Member } from "@/api";
import { useOpenDirect } from "@/features/rooms";
import { isAdmin, useMe, useMembers } from "@/features/roster";
import { useIntent } from "@/lib/intents";
import { matching } from "@/lib/matching";
import { useOpenPanel } from "@/lib/panels";
import { Avatar, Badge, Button, IconButton, Input, Page, Section } from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { Invitations, InviteDialog } from "./Invitations";
import { PersonActions } from "./PersonActions";
import { t } from "./strings";

const SEARCH_FROM = 8;

export function PeoplePage() {
  return (
    <Page title={t("people")}>
      <Roster />
    </Page>
  );
}

/** `about` adds a line to each person's row. */
export function Roster({ about }: { about?: (person: Member) => string | undefined }) {
  const admin = isAdmin(useMe());
  const people = useMembers().filter(({ kind }) => kind === "person");
  const [query, setQuery] = useState("");
  const [inviting, setInviting] = useState(false);
  useIntent("invite", () => setInviting(true));
  const found = matching(people, query.trim().replace(/^@/, ""), ({ name, handle, title }) => [
    name,
    handle,
    title,
  ]);
  const present = found.filter(({ active }) => active);
  const former = found.filter(({ active }) => !active);
  return (
    <>
      <Section
        title={t("count", { count: present.length })}
        hint={!admin && t("adminsInvite")}
        actions={
          admin && (
            <Button size="sm" variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
              {t("invite")}
            </Button>
          )
        }
      >
        {people.length >= SEARCH_FROM && (
          <Input
            type="search"
            aria-label={t("find")}
            placeholder={t("find")}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
        )}
        {found.length === 0 && <NoRows>{t("nobody")}</NoRows>}
        <Rows>
          {present.map((person) => (
            <PersonRow key={person.id} person={person} about={about?.(person)} />
          ))}
        </Rows>
      </Section>
      {admin && <Invitations />}
      {admin && former.length > 0 && (
        <Section title={t("former")}>
          <Rows>
            {former.map((person) => (
              <PersonRow key={person.id} person={person} about={about?.(person)} />
            ))}
          </Rows>
        </Section>
      )}
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </>
  );
}

function PersonRow({ person, about }: { person: Member; about?: string }) {
  const { handle, name, title, role, active } = person;
  const me = useMe();
  const openPanel = useOpenPanel();
  const openDirect = useOpenDirect();
  return (
    <Row
      lead={<Avatar member={person} size={36} presence={active} />}
      title={name}
      badges={
        <>
          {handle === me.handle && <span className="shrink-0 text-faint text-sm">{t("you")}</span>}
          {active && role !== "member" && <Badge tone="accent">{t(`role_${role}`)}</Badge>}
        </>
      }
      detail={
        <>
          <span className="line-clamp-1">{[`@${handle}`, title].filter(Boolean).join(" · ")}</span>
          {about}
        </>
      }
      onOpen={() => openPanel({ member: handle })}
    >
      {active && (
        <IconButton
          icon={MessageSquare}
          label={t("messageNamed", { name })}
          onClick={() => openDirect(handle)}
        />
      )}
      <PersonActions person={person} />
    </Row>
  );
}
