import { useNavigate } from "@tanstack/react-router";
import { Archive, LogOut } from "lucide-react";
import { type FormEvent, useState } from "react";
import { call, type RoomView, useAction } from "@/api";
import { RoomFolder } from "@/features/computers";
import { FigureChoice } from "@/features/figure/FigureChoice";
import { RoomProject } from "@/features/projects";
import { roomTitle } from "@/features/rooms";
import { useRoster } from "@/features/roster";
import { useIntent } from "@/lib/intents";
import { Button, ConfirmDialog, Field, Input, RefusalNotice, toast } from "@/ui";
import { Answering } from "./Answering";
import { t } from "./strings";

export function About({ room }: { room: RoomView }) {
  const named = useRoster();
  const group = room.kind === "group";
  return (
    <>
      {group && <Naming room={room} />}
      {group && <Answering room={room} />}
      <RoomProject room={room} />
      {!room.project && <RoomFolder room={room} />}
      <FigureChoice room={room} />
      <div className="mt-auto flex flex-col gap-3 border-t pt-4">
        <p className="text-faint text-sm">
          {t(!group ? "isDirect" : room.private ? "isPrivate" : "isPublic", {
            name: named(room.creator).name,
          })}
        </p>
        {group && room.joined && <Exits room={room} />}
      </div>
    </>
  );
}

function Naming({ room }: { room: RoomView }) {
  // Only what was typed is held, so that someone else's change shows in the other field.
  const [typed, setTyped] = useState<{ name?: string; topic?: string }>({});
  const saving = useAction("room_update", {
    onSuccess: () => {
      setTyped({});
      toast(t("saved"));
    },
  });

  function submit(event: FormEvent) {
    event.preventDefault();
    saving.mutate({ room: room.id, ...typed });
  }

  const field = (name: "name" | "topic") => ({
    value: typed[name] ?? room[name],
    disabled: !room.joined,
    onChange: (event: { target: HTMLInputElement }) => setTyped({ ...typed, [name]: event.target.value }),
  });

  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      <Field label={t("name")}>
        <Input required maxLength={80} {...field("name")} />
      </Field>
      <Field label={t("topic")}>
        <Input maxLength={300} placeholder={t("topicExample")} {...field("topic")} />
      </Field>
      <RefusalNotice error={saving.error} />
      {Object.keys(typed).length > 0 && (
        <Button type="submit" variant="primary" busy={saving.isPending} className="self-end">
          {t("save")}
        </Button>
      )}
    </form>
  );
}

function Exits({ room }: { room: RoomView }) {
  const navigate = useNavigate();
  const [asking, setAsking] = useState<"leave" | "archive" | null>(null);
  useIntent("leaveRoom", () => setAsking("leave"));
  useIntent("archiveRoom", () => setAsking("archive"));
  const dialog = { onClose: () => setAsking(null), danger: true };
  return (
    <div className="flex flex-wrap gap-2">
      <Button icon={LogOut} onClick={() => setAsking("leave")}>
        {t("leave")}
      </Button>
      {!room.archived && (
        <Button icon={Archive} onClick={() => setAsking("archive")}>
          {t("archive")}
        </Button>
      )}
      {asking === "leave" && (
        <ConfirmDialog
          {...dialog}
          title={t("leaveTitle", { room: roomTitle(room) })}
          description={t(room.private ? "leavePrivate" : "leavePublic")}
          action={t("leave")}
          onConfirm={() => call("room_leave", { room: room.id }).then(() => navigate({ to: "/rooms" }))}
        />
      )}
      {asking === "archive" && (
        <ConfirmDialog
          {...dialog}
          title={t("archiveTitle", { room: roomTitle(room) })}
          description={t("archiveHint")}
          action={t("archive")}
          onConfirm={() => call("room_update", { room: room.id, archived: true })}
        />
      )}
    </div>
  );
}
