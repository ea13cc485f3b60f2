import { X } from "lucide-react";
import { type FormEvent, useState } from "react";
import { create } from "zustand";
import { useAction } from "@/api";
import { MemberPicker, useMembers } from "@/features/roster";
import { Avatar, Button, Dialog, DialogActions, Field, Input, RefusalNotice, Switch } from "@/ui";
import { useEnterRoom, useOpenDirect } from "./rooms";
import { t } from "./strings";

const useOpen = create<"room" | "direct" | null>(() => null);
const close = () => useOpen.setState(null, true);
export const startNewRoom = () => useOpen.setState("room", true);
export const startNewDirect = () => useOpen.setState("direct", true);

export function RoomDialogs() {
  const open = useOpen();
  return open === "room" ? <NewRoom /> : open === "direct" && <NewDirect />;
}

function NewRoom() {
  const enter = useEnterRoom();
  const agents = useMembers().filter((member) => member.kind === "agent" && member.active);
  const [form, setForm] = useState({ name: "", topic: "", private: false, members: [] as string[] });
  const set = (change: Partial<typeof form>) => setForm({ ...form, ...change });
  const creation = useAction("room_create", { onSuccess: (room) => enter(room).then(close) });

  function submit(event: FormEvent) {
    event.preventDefault();
    creation.mutate(form);
  }

  function toggle(handle: string) {
    const others = form.members.filter((each) => each !== handle);
    set({ members: others.length < form.members.length ? others : [...others, handle] });
  }

  return (
    <Dialog title={t("newRoom")} description={t("newRoomHint")} onClose={close}>
      <form onSubmit={submit} className="flex flex-col gap-4">
        <Field label={t("name")}>
          <Input
            required
            maxLength={80}
            placeholder={t("nameExample")}
            value={form.name}
            onChange={(event) => set({ name: event.target.value })}
          />
        </Field>
        <Field label={t("topic")}>
          <Input
            maxLength={300}
            placeholder={t("optional")}
            value={form.topic}
            onChange={(event) => set({ topic: event.target.value })}
          />
        </Field>
        {agents.length > 0 && (
          <fieldset className="flex flex-wrap gap-1.5">
            <legend className="mb-1.5 font-medium text-sm">{t("bringAgents")}</legend>
            {agents.map((agent) => (
              <button
                key={agent.handle}
                type="button"
                aria-pressed={form.members.includes(agent.handle)}
                onClick={() => toggle(agent.handle)}
                className="flex h-8 touch:h-11 items-center gap-1.5 rounded-md border border-line-strong pr-2.5 pl-1.5 text-sm hover:bg-hover aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent"
              >
                <Avatar member={agent} size={20} />
                {agent.name}
                {form.members.includes(agent.handle) && <X className="size-3" />}
              </button>
            ))}
          </fieldset>
        )}
        <Switch
          label={t("private")}
          hint={t("privateHint")}
          checked={form.private}
          onChange={(checked) => set({ private: checked })}
        />
        <RefusalNotice error={creation.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={creation.isPending}>
            {t("create")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

function NewDirect() {
  const openDirect = useOpenDirect();
  return (
    <Dialog title={t("newDirect")} onClose={close}>
      <MemberPicker onPick={({ handle }) => openDirect(handle).then(close)} />
    </Dialog>
  );
}
