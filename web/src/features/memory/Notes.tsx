import { Lock, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { call, type Note, onEvent, onReconnect, refresh, refreshSoon, useAction, useVerb } from "@/api";
import { useProjects } from "@/features/projects/state";
import { roomTitle, useRoom, useRooms } from "@/features/rooms";
import { useMember } from "@/features/roster";
import { formatShortDate } from "@/i18n/format";
import { submitting, useForm } from "@/lib/form";
import {
  Button,
  ConfirmDialog,
  Dialog,
  DialogActions,
  Field,
  IconButton,
  Notice,
  RefusalNotice,
  Section,
  Select,
  Textarea,
} from "@/ui";
import { NoRows, Rows } from "@/ui/Rows";
import { submitOnCommandEnter } from "./fields";
import { WordDiff } from "./History";
import { t } from "./noteStrings";
import { useScopeNames, Wording } from "./parts";

const LONGEST = 1000;
const AT_FIRST = 5;

onEvent("notes.changed", () => refreshSoon("note_list"));
onEvent("room.left", () => refreshSoon("note_list"));
onReconnect(() => refreshSoon("note_list"));

/** For the agent's owner. */
export function Notes({ agent }: { agent: string }) {
  const { name } = useMember(agent);
  const { data, error, refetch } = useVerb("note_list", { agent });
  const [all, setAll] = useState(false);
  const [dialog, setDialog] = useState<{ write: Note | null } | { erase: Note }>();
  const close = () => setDialog(undefined);
  const notes = data?.notes ?? [];
  const add = (
    <Button size="sm" variant="ghost" icon={Plus} onClick={() => setDialog({ write: null })}>
      {t("add")}
    </Button>
  );
  return (
    <Section title={t("notes")} hint={notes.length > 0 && t("notesHint", { name })} actions={add}>
      <RefusalNotice error={error} onRetry={refetch} />
      {data && notes.length === 0 && <NoRows>{t("none", { name })}</NoRows>}
      <Rows>
        {notes.slice(0, all ? undefined : AT_FIRST).map((note) => (
          <li key={note.id} className="py-2 pr-1.5 pl-3">
            <p className="wrap-anywhere whitespace-pre-wrap pr-1.5 text-sm">
              <Wording text={note.text} />
            </p>
            <div className="-mb-1 flex items-center gap-0.5 text-faint text-xs">
              <Where note={note} />
              <IconButton
                icon={Pencil}
                size="sm"
                label={t("edit")}
                onClick={() => setDialog({ write: note })}
              />
              <IconButton
                icon={Trash2}
                size="sm"
                label={t("delete")}
                onClick={() => setDialog({ erase: note })}
              />
            </div>
          </li>
        ))}
      </Rows>
      {!all && notes.length > AT_FIRST && (
        <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
          {t("showAll", { total: notes.length })}
        </Button>
      )}
      {all && data?.more && <Notice>{t("more")}</Notice>}
      {dialog && "write" in dialog && (
        <NoteDialog agent={agent} note={dialog.write} notes={notes} onClose={close} />
      )}
      {dialog && "erase" in dialog && (
        <ConfirmDialog
          danger
          title={t("deleteTitle")}
          description={t("deleteHint", { name })}
          action={t("delete")}
          onConfirm={() => call("note_delete", { note: dialog.erase.id }).then(() => refresh("note_list"))}
          onClose={close}
        >
          <p className="wrap-anywhere line-clamp-4 border-line-strong border-l-3 pl-3 text-soft">
            <Wording text={dialog.erase.text} />
          </p>
        </ConfirmDialog>
      )}
    </Section>
  );
}

function Where({ note }: { note: Note }) {
  const nameOf = useScopeNames();
  const room = useRoom(note.room ?? "");
  const bounds = [
    note.project && t("inProject", { name: nameOf(note.project) }),
    note.room && t(room?.kind === "direct" ? "inDirect" : "inRoom", { room: room ? roomTitle(room) : "…" }),
  ].filter(Boolean);
  return (
    <p className="wrap-anywhere min-w-0 flex-1">
      {note.room && <Lock className="mr-1 inline size-3 align-[-1px]" />}
      {bounds.join(" · ") || t("everywhere")} · {formatShortDate(note.updated_at)}
    </p>
  );
}

interface NoteDialogProps {
  agent: string;
  note: Note | null;
  /** As they are now. */
  notes: Note[];
  onClose: () => void;
}

function NoteDialog({ agent, note, notes, onClose }: NoteDialogProps) {
  const { name } = useMember(agent);
  const { values, field } = useForm({ text: note?.text ?? "", place: "" });
  const projects = useProjects();
  const rooms = useRooms().filter(
    (room) => (room.private || room.kind === "direct") && room.members.includes(agent),
  );
  const saving = useAction("note_write", { onSuccess: onClose, onSettled: () => refresh("note_list") });
  // Only once the refusal has shown the newer text may that be written over.
  const newer =
    saving.error?.reason === "stale_version" ? notes.find(({ id }) => id === note?.id) : undefined;
  function save() {
    const { text, place } = values;
    if (saving.isPending || !text.trim()) return;
    if (note) return saving.mutate({ note: note.id, text, base_version: (newer ?? note).version });
    const isProject = projects.some(({ id }) => id === place);
    saving.mutate({ agent, text, ...(place && (isProject ? { project: place } : { room: place })) });
  }
  return (
    <Dialog title={t(note ? "editTitle" : "addTitle", { name })} onClose={onClose}>
      <form onSubmit={submitting(save)} onKeyDown={submitOnCommandEnter} className="flex flex-col gap-4">
        <Field label={t("note")}>
          <Textarea required rows={4} maxLength={LONGEST} {...field("text")} />
        </Field>
        {!note && (
          <Field label={t("applies")}>
            <Select {...field("place")}>
              <option value="">{t("everywhere")}</option>
              {projects.map(({ id, name }) => (
                <option key={id} value={id}>
                  {t("inProject", { name })}
                </option>
              ))}
              {rooms.map((room) => (
                <option key={room.id} value={room.id}>
                  {t(room.kind === "direct" ? "inDirect" : "inRoom", { room: roomTitle(room) })}
                </option>
              ))}
            </Select>
          </Field>
        )}
        {note && newer ? (
          <>
            <Notice tone="warn">{t("overtaken")}</Notice>
            <WordDiff before={note.text} after={newer.text} />
          </>
        ) : (
          <RefusalNotice error={saving.error} />
        )}
        <DialogActions>
          <Button type="submit" variant="primary" disabled={!values.text.trim()} busy={saving.isPending}>
            {t("save")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
