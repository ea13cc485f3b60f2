import { Link } from "@tanstack/react-router";
import { Brain, FileText, Mail, MessageSquare, SquareKanban } from "lucide-react";
import type { Hit, Memory } from "@/api";
import { plainText } from "@/features/markdown";
import { t as memoryWords } from "@/features/memory/strings";
import { roomTitle, roomWithId } from "@/features/rooms";
import { memberNamed } from "@/features/roster";
import { formatWhen } from "@/i18n/format";
import { excerpt } from "./excerpt";
import { t } from "./strings";

const ICONS = { task: SquareKanban, document: FileText, memory: Brain, mail: Mail, message: MessageSquare };
const LEAD_IN_ON_ONE_LINE = 12;

function titleOf({ kind, title, room: id, thread }: Hit): string {
  if (kind === "memory") return memoryWords(title as Memory["type"]);
  if (kind !== "message") return title || t("noSubject");
  const room = roomWithId(id ?? "");
  const place = !room
    ? title
    : room.kind === "direct"
      ? t("directWith", { name: roomTitle(room) })
      : roomTitle(room);
  return thread ? t("inThread", { room: place }) : place;
}

const textOf = ({ kind, excerpt }: Hit) => (kind === "mail" ? excerpt : plainText(excerpt));

function Marked({ text, query, leadIn }: { text: string; query: string; leadIn?: number }) {
  return excerpt(text, query, leadIn).map((part, place) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a part is its place in the text
    place % 2 ? <mark key={place}>{part}</mark> : part,
  );
}

interface HitProps {
  hit: Hit;
  query: string;
}

/** A room's name and a memory's type say where it is, and were not searched. */
const Title = ({ hit, query }: HitProps) =>
  hit.kind === "message" || hit.kind === "memory" ? (
    titleOf(hit)
  ) : (
    <Marked text={titleOf(hit)} query={query} />
  );

export function HitLine({ hit, query }: HitProps) {
  const Icon = ICONS[hit.kind];
  return (
    <>
      <Icon className="mx-[3px] text-faint" />
      <span className="max-w-[55%] shrink-0 truncate font-medium">
        <Title hit={hit} query={query} />
      </span>
      <span className="min-w-0 flex-1 truncate text-sm text-soft">
        <Marked text={textOf(hit)} query={query} leadIn={LEAD_IN_ON_ONE_LINE} />
      </span>
    </>
  );
}

export function HitLink({ hit, query }: HitProps) {
  const Icon = ICONS[hit.kind];
  const { pathname, searchParams } = new URL(hit.url, location.origin);
  const { at, ...search } = Object.fromEntries(searchParams);
  return (
    <Link
      to={pathname}
      search={{ ...search, at: Number(at) || undefined }}
      className="flex gap-3 px-3 py-2.5 -outline-offset-2 hover:bg-hover focus-visible:bg-hover"
    >
      <Icon className="mt-0.5 text-faint" />
      <span className="min-w-0 flex-1">
        <span className="flex flex-wrap items-baseline justify-between gap-x-3">
          <span className="max-w-full truncate font-medium">
            <Title hit={hit} query={query} />
          </span>
          <span className="max-w-full truncate text-faint text-xs">
            {hit.kind === "mail" ? hit.author : memberNamed(hit.author).name} · {formatWhen(hit.at)}
          </span>
        </span>
        <span className="wrap-anywhere line-clamp-3 text-sm text-soft">
          <Marked text={textOf(hit)} query={query} />
        </span>
      </span>
    </Link>
  );
}
