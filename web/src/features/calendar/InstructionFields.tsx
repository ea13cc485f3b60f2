import { Link } from "@tanstack/react-router";
import { Bot, X } from "lucide-react";
import { useAction } from "@/api";
import { byTitle, roomTitle, useRooms } from "@/features/rooms";
import { useMembers } from "@/features/roster";
import { formatList } from "@/i18n/format";
import { Button, Field, IconButton, Notice, RefusalNotice, Select, Textarea } from "@/ui";
import { t } from "./strings";
import type { FieldsProps } from "./WhenFields";

export const useAgents = () => useMembers().filter(({ kind, active }) => kind === "agent" && active);

export function InstructionFields({ draft, set, focused }: FieldsProps & { focused: boolean }) {
  const agents = useAgents();
  const everyRoom = useRooms();
  const inviting = useAction("room_invite");
  const woken = draft.attendees.flatMap((handle) => agents.filter((agent) => agent.handle === handle));
  const rooms = everyRoom.filter(({ kind, joined, archived }) => kind === "group" && joined && !archived);
  const room = everyRoom.find(({ id }) => id === draft.room);
  // Saving adds them to an open room.
  const absent =
    room?.kind === "group" && room.private
      ? woken.filter(({ handle }) => !room.members.includes(handle))
      : [];

  if (!draft.wakes) {
    const attendees = [
      ...draft.attendees,
      ...(woken.length ? [] : agents.slice(0, 1).map(({ handle }) => handle)),
    ];
    return (
      <Button icon={Bot} onClick={() => set({ wakes: true, attendees })} className="self-start">
        {t("addInstruction")}
      </Button>
    );
  }

  function chooseAgent(handle: string) {
    const others = draft.attendees.filter((each) => each !== handle && each !== woken[0]?.handle);
    set({ attendees: [handle, ...others], ...(room?.kind === "direct" && { room: "" }) });
  }

  return (
    <div className="relative flex flex-col gap-3 rounded-lg bg-sunken p-3">
      <Field label={t("instruction")} hint={t("instructionHint")}>
        <Textarea
          required
          autoFocus={focused}
          rows={2}
          placeholder={t("instructionExample")}
          value={draft.instruction}
          onChange={({ target }) => set({ instruction: target.value })}
          className="field-sizing-content max-h-60 min-h-14"
        />
      </Field>
      {agents.length === 0 ? (
        <Notice tone="warn">
          {t("noAgents")}{" "}
          <Link to="/agents" className="link">
            {t("addAgent")}
          </Link>
        </Notice>
      ) : (
        <div className="grid grid-cols-2 gap-3">
          <Field
            label={t("agent")}
            hint={
              woken.length > 1 &&
              t("alsoWakes", { names: formatList(woken.slice(1).map(({ name }) => name)) })
            }
          >
            <Select
              required
              value={woken[0]?.handle ?? ""}
              onChange={({ target }) => chooseAgent(target.value)}
            >
              {woken.length === 0 && <option value="">{t("chooseAgent")}</option>}
              {agents.map(({ handle, name }) => (
                <option key={handle} value={handle}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
          <Field label={t("room")}>
            <Select value={draft.room} onChange={({ target }) => set({ room: target.value })}>
              <option value={room?.kind === "direct" ? room.id : ""}>{t("myDirect")}</option>
              {draft.room && room?.kind !== "direct" && !rooms.some((each) => each === room) && (
                <option value={draft.room}>{room ? roomTitle(room) : t("otherRoom")}</option>
              )}
              {rooms.sort(byTitle).map((each) => (
                <option key={each.id} value={each.id}>
                  {roomTitle(each)}
                </option>
              ))}
            </Select>
          </Field>
        </div>
      )}
      {room && absent.length > 0 && (
        <Notice tone="warn">
          {t("notInRoom", { names: formatList(absent.map(({ name }) => name)), room: roomTitle(room) })}{" "}
          <button
            type="button"
            onClick={() => inviting.mutate({ room: room.id, members: absent.map(({ handle }) => handle) })}
            className="font-medium underline underline-offset-2"
          >
            {t("addToRoom")}
          </button>
        </Notice>
      )}
      <RefusalNotice error={inviting.error} />
      <IconButton
        icon={X}
        size="sm"
        label={t("removeInstruction")}
        onClick={() => set({ wakes: false })}
        className="absolute top-2 right-2"
      />
    </div>
  );
}
