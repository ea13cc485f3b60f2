import {
  Brain,
  CircleHelp,
  Copy,
  Ellipsis,
  Link,
  ListPlus,
  ListTree,
  MessageSquareText,
  Pencil,
  Pin,
  PinOff,
  SmilePlus,
  Trash2,
} from "lucide-react";
import { useRef } from "react";
import { call, type Message } from "@/api";
import { EmojiPicker } from "@/features/emoji";
import { receive } from "@/features/history";
import { selectedIn, startRemembering } from "@/features/memory/overlay";
import { useRoom } from "@/features/rooms";
import { isAdmin, useMe, useMember } from "@/features/roster";
import { useCreateFromMessage } from "@/features/tasks/overlay";
import { isTouchScreen } from "@/lib/keys";
import type { Lane } from "@/lib/lane";
import { useOpenPanel } from "@/lib/panels";
import { copyText, IconButton, Menu, MenuItem, MenuSeparator, toastRefusal } from "@/ui";
import { mayEdit, setEdit } from "./editing";
import { toggleReaction } from "./Reactions";
import { t } from "./strings";

const QUICK_REACTIONS = ["👍", "✅", "👀"];

export type Overlay = "emoji" | "menu" | "delete" | "why" | null;

function addressOf({ room, seq, thread }: Message) {
  return `${location.origin}/rooms/${room}?${new URLSearchParams({ ...(thread && { thread }), at: String(seq) })}`;
}

interface ActionsProps {
  lane: Lane;
  message: Message;
  /** Where the bar goes, from the message's top, after a tap. */
  top?: number;
  overlay: Overlay;
  setOverlay: (change: (overlay: Overlay) => Overlay) => void;
}

export function Actions({ lane, message, top, overlay, setOverlay }: ActionsProps) {
  const bar = useRef<HTMLDivElement>(null);
  // Noted as the menu opens, which can end the selection.
  const selected = useRef("");
  const me = useMe();
  const author = useMember(message.author);
  const room = useRoom(message.room);
  const openPanel = useOpenPanel();
  const createTask = useCreateFromMessage();
  const { id, turn, pinned_by } = message;
  const open = !room?.archived;
  const mayDelete = open && (isAdmin(me) || me.handle === author.handle || me.handle === author.owner);
  const control = (name: Overlay) => ({
    open: overlay === name,
    onOpenChange: (opened: boolean) => {
      if (opened) selected.current = selectedIn(bar.current?.closest("article"));
      setOverlay((old) => (opened ? name : old === name ? null : old));
      // The button that opened it may be about to go, so focus returns to the message.
      if (!opened && document.activeElement?.closest("[data-radix-popper-content-wrapper]"))
        bar.current?.closest("article")?.focus({ preventScroll: true });
    },
  });

  const asides = [
    open && !message.notice && { icon: ListPlus, label: t("makeTask"), run: () => createTask(message) },
    !!turn && { icon: ListTree, label: t("steps"), run: () => openPanel({ turn }) },
    { icon: CircleHelp, label: t("why"), run: () => setOverlay(() => "why") },
  ].filter((each) => each !== false);
  // A finger needs wider buttons, and has no tooltip to learn what an icon means.
  const [inBar, inMenu] = isTouchScreen() ? [[], asides] : [asides, []];

  return (
    <div
      ref={bar}
      style={{ top }}
      className="absolute -top-3.5 touch:-top-12 right-3 z-10 flex rounded-lg border bg-raised p-0.5 shadow-card md:right-5"
    >
      {open &&
        QUICK_REACTIONS.map((emoji) => (
          <button
            key={emoji}
            type="button"
            aria-label={t("reactWith", { emoji })}
            onClick={() => toggleReaction(message, emoji)}
            className="size-7 touch:size-11 rounded-md touch:text-xl hover:bg-active"
          >
            {emoji}
          </button>
        ))}
      {open && (
        <EmojiPicker
          {...control("emoji")}
          trigger={<IconButton icon={SmilePlus} label={t("react")} />}
          onPick={(emoji) => toggleReaction(message, emoji)}
        />
      )}
      {!lane.thread && (
        <IconButton icon={MessageSquareText} label={t("reply")} onClick={() => openPanel({ thread: id })} />
      )}
      {inBar.map(({ icon, label, run }) => (
        <IconButton key={label} icon={icon} label={label} onClick={run} />
      ))}
      <Menu {...control("menu")} trigger={<IconButton icon={Ellipsis} label={t("more")} />}>
        {open && mayEdit(message) && (
          <MenuItem icon={Pencil} onSelect={() => setEdit(lane, message, message.text)}>
            {t("edit")}
          </MenuItem>
        )}
        {open && room?.joined && room.kind !== "task" && (
          <MenuItem
            icon={pinned_by ? PinOff : Pin}
            onSelect={() => call("chat_pin", { message: id, on: !pinned_by }).then(receive, toastRefusal)}
          >
            {t(pinned_by ? "unpin" : "pin")}
          </MenuItem>
        )}
        {inMenu.map(({ icon, label, run }) => (
          <MenuItem key={label} icon={icon} onSelect={run}>
            {label}
          </MenuItem>
        ))}
        {message.text && !message.notice && (
          <MenuItem icon={Brain} onSelect={() => startRemembering(message, selected.current)}>
            {t("remember")}
          </MenuItem>
        )}
        <MenuItem icon={Link} onSelect={() => copyText(addressOf(message))}>
          {t("copyLink")}
        </MenuItem>
        {message.text && (
          <MenuItem icon={Copy} onSelect={() => copyText(message.text)}>
            {t("copyText")}
          </MenuItem>
        )}
        {mayDelete && (
          <>
            <MenuSeparator />
            <MenuItem icon={Trash2} danger onSelect={() => setOverlay(() => "delete")}>
              {t("delete")}
            </MenuItem>
          </>
        )}
      </Menu>
    </div>
  );
}
