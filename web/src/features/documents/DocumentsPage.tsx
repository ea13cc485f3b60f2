import { keepPreviousData } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Archive, FileText, FileUp, GitMerge, Lock, PencilLine, Plus, Search } from "lucide-react";
import { type DragEvent, useRef, useState } from "react";
import { type Document, useVerb } from "@/api";
import { useMember } from "@/features/roster";
import { When } from "@/features/task/parts";
import {
  Avatar,
  Badge,
  Button,
  EmptyState,
  Input,
  Loading,
  Page,
  RefusalNotice,
  toastProblem,
  toastRefusal,
} from "@/ui";
import { Segments } from "@/ui/Choices";
import { Rows } from "@/ui/Rows";
import { toDocument } from "./address";
import { useDraft } from "./drafts";
import { MARKDOWN_FILES, type Opened, openFile } from "./files";
import { DocumentIcon } from "./links";
import { NewDialog } from "./NewDialog";
import { lockedBy, RoomBadge } from "./parts";
import { useLockHolder } from "./state";
import { t } from "./strings";

const PAGE = 100;

export function DocumentsPage() {
  const navigate = useNavigate();
  const search = useSearch({ strict: false }) as { q?: string; new?: string; room?: string };
  const [query, setQuery] = useState(search.q ?? "");
  const [shelf, setShelf] = useState<"inUse" | "archived">("inUse");
  const [opened, setOpened] = useState<Opened>();
  const chooser = useRef<HTMLInputElement>(null);
  const filter = { query: query.trim(), archived: shelf === "archived" };
  const { data, error, refetch } = usePage(filter, 0);
  const asked = opened ?? (search.new === undefined ? undefined : { name: search.new });

  function look(words: string) {
    setQuery(words);
    navigate({ to: "/documents", search: { q: words || undefined }, replace: true });
  }

  function take(file?: File) {
    if (file)
      openFile(file).then(
        (got) => (typeof got === "string" ? toastProblem(got) : setOpened(got)),
        toastRefusal,
      );
  }

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  }

  const adding = (size: "sm" | "md") => (
    <>
      <Button size={size} icon={FileUp} onClick={() => chooser.current?.click()}>
        <span className={size === "sm" ? "max-sm:sr-only" : ""}>{t("openFile")}</span>
      </Button>
      <Button size={size} variant="primary" icon={Plus} onClick={() => setOpened({ name: filter.query })}>
        {t("new")}
      </Button>
    </>
  );
  const nothing = data?.documents.length === 0;
  const first = nothing && !filter.query && !filter.archived;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a button opens a file too
    <div onDragOver={onDrag} onDrop={onDrag} className="flex min-h-0 flex-1 flex-col">
      <Page title={t("documents")} actions={!first && adding("sm")}>
        <div className="-mb-2 flex items-center gap-2">
          <span className="relative min-w-0 flex-1">
            <Search className="pointer-events-none absolute inset-y-0 left-2.5 my-auto text-faint" />
            <Input
              type="search"
              maxLength={200}
              aria-label={t("search")}
              placeholder={t("search")}
              value={query}
              onChange={({ target }) => look(target.value)}
              className="text-ellipsis pl-8"
            />
          </span>
          <Segments
            label={t("shelf")}
            value={shelf}
            options={(["inUse", "archived"] as const).map((value) => ({ value, label: t(value) }))}
            onChange={setShelf}
          />
        </div>
        <RefusalNotice error={error} onRetry={refetch} />
        {!data && !error && <Loading />}
        <Rows>
          <Listed key={JSON.stringify(filter)} filter={filter} page={data} offset={0} />
        </Rows>
        {first && (
          <EmptyState icon={FileText} title={t("none")} hint={t("noneHint")}>
            {adding("md")}
          </EmptyState>
        )}
        {nothing && filter.query && <EmptyState icon={Search} title={t("noMatch")} hint={t("noMatchHint")} />}
        {nothing && !filter.query && filter.archived && (
          <EmptyState icon={Archive} title={t("noneArchived")} hint={t("noneArchivedHint")} />
        )}
      </Page>
      <input
        ref={chooser}
        type="file"
        accept={MARKDOWN_FILES}
        hidden
        onChange={({ target }) => {
          take(target.files?.[0]);
          target.value = "";
        }}
      />
      {asked && (
        <NewDialog
          {...asked}
          room={search.room}
          onClose={() => {
            setOpened(undefined);
            look(query);
          }}
        />
      )}
    </div>
  );
}

interface Filter {
  query: string;
  archived: boolean;
}

const usePage = (filter: Filter, offset: number, enabled = true) =>
  useVerb(
    "document_list",
    { ...filter, limit: PAGE, offset },
    { enabled, placeholderData: keepPreviousData },
  );

/** A page of rows, and on request the next. */
function Listed({
  filter,
  page,
  offset,
}: {
  filter: Filter;
  page?: { documents: Document[]; more: boolean };
  offset: number;
}) {
  const [goesOn, setGoesOn] = useState(false);
  const next = usePage(filter, offset + PAGE, goesOn);
  return (
    <>
      {page?.documents.map((document) => (
        <Entry key={document.id} document={document} />
      ))}
      {page?.more &&
        (goesOn && next.data ? (
          <Listed filter={filter} page={next.data} offset={offset + PAGE} />
        ) : (
          <li className="flex flex-col p-1">
            <RefusalNotice error={next.error} onRetry={next.refetch} />
            <Button variant="ghost" busy={next.isFetching} onClick={() => setGoesOn(true)}>
              {t("showMore")}
            </Button>
          </li>
        ))}
    </>
  );
}

function Entry({ document }: { document: Document }) {
  const { id, name, version, conflicts } = document;
  const writer = useMember(document.updated_by);
  const holder = useLockHolder(document);
  const draft = useDraft(id);
  return (
    <li className="relative flex min-h-11 items-center gap-3 px-3 py-2 hover:bg-hover">
      <DocumentIcon document={document} className="text-faint" />
      <div className="flex min-w-0 flex-1 gap-x-4 max-sm:flex-col sm:items-center">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-0.5">
          <Link {...toDocument(id)} className="truncate font-medium after:absolute after:inset-0">
            {name}
          </Link>
          <span className="text-faint text-xs tabular-nums">v{version}</span>
          <RoomBadge document={document} />
          {conflicts > 0 && (
            <Link {...toDocument(id, { view: "conflicts" })} className="reach relative flex rounded">
              <Badge tone="warn">
                <GitMerge />
                {t("conflictCount", { count: conflicts })}
              </Badge>
            </Link>
          )}
          {holder && (
            <Badge tone="accent">
              <Lock />
              {lockedBy(holder)}
            </Badge>
          )}
          {draft && (
            <Badge>
              <PencilLine />
              {t("draft")}
            </Badge>
          )}
        </div>
        <div className="flex shrink-0 items-center gap-2 text-sm text-soft">
          <Avatar member={writer} size={18} />
          <span className="truncate sm:w-24">{writer.name}</span>
          <span className="sm:min-w-16 sm:text-right">
            <When at={document.updated_at} />
          </span>
        </div>
      </div>
    </li>
  );
}
