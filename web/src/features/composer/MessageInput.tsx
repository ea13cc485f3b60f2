import { Megaphone } from "lucide-react";
import { Popover } from "radix-ui";
import { type ComponentProps, type KeyboardEvent, type RefObject, Suspense, useState } from "react";
import { flushSync } from "react-dom";
import type { Document, Member } from "@/api";
import { DocumentLine } from "@/features/documents";
import { useDocumentsMatching } from "@/features/documents/finding";
import { useRoom } from "@/features/rooms";
import { MemberLine, myHandle, useMembers } from "@/features/roster";
import { isComposing, isTouchScreen } from "@/lib/keys";
import { folded, matching } from "@/lib/matching";
import { Badge, Options, useOptions } from "@/ui";
import { closeEmoji, complete, emojiAt, emojiFor, mentionAt, referenceAt, referenceEnd } from "./completion";
import { t } from "./strings";

const MOST_OFFERED = 8;
const EVERYONE = { handle: "all", name: "所有人" } as const;
type Candidate = Member | typeof EVERYONE;
type Offer = Candidate | Document | { emoji: string; name: string };

interface MessageInputProps extends Omit<ComponentProps<"textarea">, "onChange" | "onSubmit"> {
  ref: RefObject<HTMLTextAreaElement | null>;
  room: string;
  value: string;
  onChange: (text: string) => void;
  onSubmit: () => void;
}

/** A text area that grows, completes mentions, emoji and references, and submits on Enter. */
export function MessageInput({
  room: roomId,
  value,
  onChange,
  onSubmit,
  onKeyDown,
  ...props
}: MessageInputProps) {
  const room = useRoom(roomId);
  const members = useMembers();
  const [caret, setCaret] = useState<number | null>(null);
  const [dismissedAt, setDismissedAt] = useState<number | null>(null);
  const emoji = caret === null ? null : emojiAt(value, caret);
  const reference = caret === null ? null : referenceAt(value, caret);
  const documents = useDocumentsMatching(reference?.query, MOST_OFFERED);
  const typed = reference ?? emoji ?? (caret === null ? null : mentionAt(value, caret));
  if (!typed && dismissedAt !== null) setDismissedAt(null);

  const isHere = ({ handle }: Member) => room?.members.includes(handle) ?? false;
  function candidatesFor(query: string): Offer[] {
    if (reference) return documents;
    if (emoji) return emojiFor(query).slice(0, MOST_OFFERED);
    const order = (member: Member) => (member.handle === myHandle() ? 2 : isHere(member) ? 0 : 1);
    const people = members.filter(({ active }) => active).sort((a, b) => order(a) - order(b));
    const all = room?.kind === "group" ? [...people, EVERYONE] : people;
    return matching<Candidate>(all, query, ({ handle, name }) => [handle, name]).slice(0, MOST_OFFERED);
  }

  function pick(offer: Offer) {
    if (!typed) return;
    if ("version" in offer) put(complete(value, typed, `[[${offer.name}]]`, referenceEnd(value, typed)));
    else put(complete(value, typed, "handle" in offer ? `@${offer.handle}` : offer.emoji));
  }

  function put(done: { text: string; caret: number }) {
    flushSync(() => onChange(done.text));
    props.ref.current?.setSelectionRange(done.caret, done.caret);
    setCaret(done.caret);
  }

  const offered = typed && typed.start !== dismissedAt ? candidatesFor(typed.query) : [];
  const options = useOptions(offered, typed?.query ?? "", pick);

  function handleKey(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (isComposing(event)) return;
    const { active } = options;
    const enter = event.key === "Enter" && !event.shiftKey;
    // A handle that is typed in full needs no completing, so Enter sends.
    const finished = active && typed && "handle" in active && folded(active.handle) === folded(typed.query);
    if (active && ((enter && !finished) || (event.key === "Tab" && !event.shiftKey))) pick(active);
    else if (active && event.key === "Escape") setDismissedAt(typed?.start ?? null);
    else if (active && event.key !== "Enter") return options.field.onKeyDown(event);
    else if (enter && (!isTouchScreen() || event.metaKey || event.ctrlKey)) onSubmit();
    else return onKeyDown?.(event);
    event.preventDefault();
  }

  return (
    <Popover.Root open={offered.length > 0}>
      <Popover.Anchor
        data-text={`${value} `}
        className="grid max-h-[40dvh] min-h-9 touch:min-h-11 in-data-keyboard:max-h-36 grow in-data-fills:h-0 in-data-fills:max-h-none scroll-py-2 overflow-y-auto touch:text-lg after:invisible after:col-start-1 after:row-start-1 after:min-w-0 after:whitespace-pre-wrap after:break-words after:px-3 after:pt-2.5 after:pb-1 after:content-[attr(data-text)]"
      >
        <textarea
          rows={1}
          {...props}
          {...options.field}
          value={value}
          onKeyDown={handleKey}
          onChange={({ target }) => {
            const added = target.value.length > value.length;
            const closed = added && closeEmoji(target.value, target.selectionStart);
            if (closed) return put(closed);
            onChange(target.value);
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onBlur={() => setCaret(null)}
          className="col-start-1 row-start-1 w-full resize-none overflow-hidden px-3 pt-2.5 pb-1 outline-none placeholder:truncate"
        />
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          role="presentation"
          side="top"
          align="start"
          sideOffset={6}
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onEscapeKeyDown={() => setDismissedAt(typed?.start ?? null)}
          className="floating w-(--radix-popper-anchor-width) max-w-md"
        >
          <Options
            label={t(reference ? "refer" : emoji ? "emoji" : "mention")}
            options={options}
            className="max-h-(--radix-popper-available-height) p-1"
          >
            {(candidate) =>
              "version" in candidate ? (
                <Suspense fallback={candidate.name}>
                  <DocumentLine document={candidate} />
                </Suspense>
              ) : "id" in candidate ? (
                <>
                  <MemberLine member={candidate} />
                  {!isHere(candidate) && <Badge tone="warn">{t("notHere")}</Badge>}
                </>
              ) : "emoji" in candidate ? (
                <>
                  <span className="text-lg">{candidate.emoji}</span>
                  <span className="text-soft">:{candidate.name}:</span>
                </>
              ) : (
                <>
                  <Megaphone className="mx-[3px] text-faint" />
                  <span className="font-medium">@all</span>
                  <span className="truncate text-faint text-sm">{t("everyone")}</span>
                </>
              )
            }
          </Options>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
