import { Link, Navigate, useNavigate, useSearch } from "@tanstack/react-router";
import type { Room } from "@/api";
import { addToDraft } from "@/features/composer";
import { FolderForm } from "@/features/computers";
import { Doorway } from "@/features/entry";
import { useRooms } from "@/features/rooms";
import { isAdmin, useMe, useRoster } from "@/features/roster";
import { Button, toast } from "@/ui";
import { Crew } from "./Crew";
import { t } from "./strings";

/** The first run: a crew, a folder, and a first question ready to send. */
export function StartPage() {
  const admin = isAdmin(useMe());
  const named = useRoster();
  const navigate = useNavigate();
  const { step } = useSearch({ strict: false });
  const groups = useRooms().filter(({ kind, joined, archived }) => kind === "group" && joined && !archived);
  const room = groups.find(({ name }) => name === "general") ?? groups[0];
  if (!admin) return <Navigate to="/agents" replace />;

  function land({ id, members, folders }: Room) {
    const agent = members.find((handle) => named(handle).kind === "agent");
    if (agent) {
      addToDraft(
        { room: id, thread: null },
        { text: t(Object.keys(folders).length ? "askTour" : "askHello", { agent }), attachments: [] },
      );
      toast(t("ready"));
    }
    navigate({ to: "/rooms/$room", params: { room: id }, replace: true });
  }

  if (step === "folder" && room) {
    return (
      <Doorway
        wide
        eyebrow={<Progress step={2} />}
        title={t("folder")}
        hint={t("folderHint", { room: room.name ?? "" })}
        footer={
          <>
            {t("projectHint")}{" "}
            <Link to="/projects" search={{ new: true, bind: room.id }} className="link reach">
              {t("project")}
            </Link>
          </>
        }
      >
        <FolderForm room={room} onDone={land}>
          <Button variant="ghost" onClick={() => land(room)}>
            {t("skip")}
          </Button>
        </FolderForm>
      </Doorway>
    );
  }
  return (
    <Doorway
      wide
      eyebrow={<Progress step={1} />}
      title={t("crew")}
      hint={t("crewHint")}
      footer={
        <Link to="/" className="link reach">
          {t("later")}
        </Link>
      }
    >
      <Crew
        onDone={() => navigate(room ? { to: "/start", search: { step: "folder" } } : { to: "/agents" })}
      />
    </Doorway>
  );
}

function Progress({ step }: { step: 1 | 2 }) {
  return (
    <p className="mb-2 flex items-center gap-1 font-medium text-faint text-xs">
      <span className="h-1 w-5 rounded-full bg-accent" />
      <span className={`mr-1.5 h-1 w-5 rounded-full ${step === 2 ? "bg-accent" : "bg-line-strong"}`} />
      {t("step", { step })}
    </p>
  );
}
