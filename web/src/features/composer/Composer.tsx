import { ArrowUp, AtSign, Paperclip, Smile } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { EmojiPicker } from "@/features/emoji";
import { MOST_UNSENT, send, useOutbox } from "@/features/history";
import { ParallelToggle } from "@/features/subagents";
import { formatNumber } from "@/i18n/format";
import { type Lane, laneKey } from "@/lib/lane";
import { Button, IconButton, Notice, toastProblem } from "@/ui";
import { attach, changeDraft, EMPTY, isBlank, useDraft, useUploads } from "./drafts";
import { MessageInput } from "./MessageInput";
import { t } from "./strings";
import { Tray } from "./Tray";
import { TypingLine, tellTyping } from "./typing";
import { useFocus } from "./useFocus";

const LONGEST = 64_000;

interface ComposerProps {
  lane: Lane;
  label: string;
  takesFocus: boolean;
  onSent: () => void;
  onEditLast: () => void;
}

export const focusComposer = (lane: Lane) => document.getElementById(`composer-${laneKey(lane)}`)?.focus();

export function Composer({ lane, label, takesFocus, onSent, onEditLast }: ComposerProps) {
  const input = useRef<HTMLTextAreaElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const draft = useDraft(lane);
  const uploads = useUploads().filter((upload) => upload.lane === laneKey(lane));
  const [due, setDue] = useState(false);
  const tooLong = draft.text.length > LONGEST && [...draft.text].length > LONGEST;
  const failed = uploads.some(({ problem }) => problem);
  const sendable = !tooLong && !failed && !due && (!isBlank(draft) || uploads.length > 0);

  useFocus(input, takesFocus);

  function submit() {
    if (tooLong || failed) return;
    // Pressing Enter during an upload sends when the upload is done.
    setDue(uploads.length > 0);
    if (uploads.length > 0 || isBlank(draft)) return;
    if (useOutbox.getState().length >= MOST_UNSENT)
      return toastProblem(t("tooManyUnsent", { most: MOST_UNSENT }));
    send(lane, draft.text.replace(/^\s*\n/, "").trimEnd(), draft.attachments, draft.parallel);
    changeDraft(lane, EMPTY);
    onSent();
  }

  useEffect(() => {
    if (due && failed) setDue(false);
    else if (due && uploads.length === 0) submit();
  });

  function insert(text: string) {
    const field = input.current;
    if (!field) return;
    const before = draft.text.slice(0, field.selectionStart);
    const start = text === "@" && /\S$/.test(before) ? `${before} @` : before + text;
    flushSync(() => changeDraft(lane, { text: start + draft.text.slice(field.selectionEnd) }));
    field.focus();
    field.setSelectionRange(start.length, start.length);
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    // Spreadsheets and word processors copy a picture of the text along with the text.
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    attach(lane, files);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "ArrowUp" || event.altKey || draft.text) return;
    event.preventDefault();
    onEditLast();
  }

  function attachAsFile() {
    attach(lane, [new File([draft.text], "message.txt")]);
    changeDraft(lane, { text: "" });
  }

  return (
    <div className="flex shrink-0 flex-col px-2 in-data-fills:mt-auto in-data-fills:max-h-[50dvh] in-data-fills:flex-1 md:px-4">
      {tooLong && (
        <Notice tone="warn" className="mb-2">
          <span className="mr-2">{t("tooLong", { most: formatNumber(LONGEST) })}</span>
          <Button size="sm" onClick={attachAsFile}>
            {t("attachAsFile")}
          </Button>
        </Notice>
      )}
      <div className="flex grow flex-col rounded-xl border border-line-strong bg-raised shadow-card has-[textarea:focus]:border-accent/70">
        <MessageInput
          ref={input}
          data-stored
          id={`composer-${laneKey(lane)}`}
          room={lane.room}
          aria-label={label}
          placeholder={label}
          value={draft.text}
          onChange={(text) => {
            changeDraft(lane, { text });
            if (text) tellTyping(lane);
          }}
          onSubmit={submit}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <Tray
          attachments={draft.attachments}
          uploads={uploads}
          onRemove={(file) =>
            changeDraft(lane, { attachments: draft.attachments.filter((each) => each !== file) })
          }
        />
        <div className="@container flex items-center gap-0.5 p-1.5 pt-0.5 touch:gap-0 touch:p-0.5 touch:pt-0">
          <input
            ref={chooser}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              attach(lane, [...(target.files ?? [])]);
              target.value = "";
              input.current?.focus();
            }}
          />
          <IconButton icon={Paperclip} label={t("attach")} onClick={() => chooser.current?.click()} />
          <IconButton
            icon={AtSign}
            label={t("mention")}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => insert("@")}
          />
          <EmojiPicker trigger={<IconButton icon={Smile} label={t("emoji")} />} onPick={insert} />
          <ParallelToggle on={!!draft.parallel} onChange={(parallel) => changeDraft(lane, { parallel })} />
          <span className="flex-1" />
          {draft.text && (
            <span className="mr-2 @lg:block hidden touch:hidden text-2xs text-faint">{t("newLine")}</span>
          )}
          <IconButton
            icon={ArrowUp}
            variant={sendable ? "primary" : "ghost"}
            label={t("send")}
            disabled={!sendable}
            // Keeps focus in the text, and with it a phone's keyboard.
            onMouseDown={(event) => event.preventDefault()}
            onClick={submit}
          />
        </div>
      </div>
      <TypingLine lane={lane} />
    </div>
  );
}
