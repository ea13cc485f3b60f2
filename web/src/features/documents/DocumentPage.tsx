import { Link, Navigate, useParams, useSearch } from "@tanstack/react-router";
import clsx from "clsx";
import { ChevronRight, FileQuestion } from "lucide-react";
import type { Document } from "@/api";
import { useRoom } from "@/features/rooms";
import { useTitle } from "@/lib/title";
import { buttonClass, Count, EmptyState, Loading, RefusalNotice, TopBar } from "@/ui";
import { AbsentPage } from "@/ui/AbsentPage";
import { type DocumentAddress, toDocument } from "./address";
import { Conflicts } from "./Conflicts";
import { DocumentMenu } from "./DocumentMenu";
import { useDraft } from "./drafts";
import { Editor } from "./Editor";
import { History } from "./History";
import { WrittenIn } from "./index";
import { DocumentIcon } from "./links";
import { RoomBadge } from "./parts";
import { Reading } from "./Reading";
import { Standing } from "./Standing";
import { useDocument, useVersion } from "./state";
import { t } from "./strings";

export function DocumentPage() {
  const { document: ref = "" } = useParams({ strict: false });
  const { data: document, error, refetch } = useDocument(ref);
  if (document?.id === ref) return <OpenDocument key={ref} document={document} />;
  if (document) return <Navigate {...toDocument(document.id)} search hash replace />;
  const missing = document === null && (
    <EmptyState icon={FileQuestion} title={t("noDocument")} hint={t("noDocumentHint")}>
      <Link to="/documents" className={buttonClass()}>
        {t("allDocuments")}
      </Link>
    </EmptyState>
  );
  return <AbsentPage title={t("document")} missing={missing} error={error} onRetry={refetch} />;
}

function OpenDocument({ document }: { document: Document }) {
  const address: DocumentAddress = useSearch({ strict: false });
  const view = document.archived && address.view === "edit" ? undefined : address.view;
  const { data: newest, error, refetch } = useVersion(document.id, document.version);
  const version = Math.min(address.version ?? document.version, document.version);
  const room = useRoom(document.room ?? "");
  useTitle(document.name);

  function shown() {
    if (view === "history") return <History document={document} version={version} from={address.from} />;
    if (!view) return <Reading document={document} version={version} />;
    if (!newest) return !error && <Loading />;
    if (view === "edit") return <Editor document={document} newest={newest} />;
    return <Conflicts document={document} newest={newest} chosen={address.conflict} />;
  }

  return (
    <WrittenIn value={room?.id}>
      <TopBar>
        <Link
          to="/documents"
          activeOptions={{ exact: true }}
          className="shrink-0 rounded text-faint hover:text-ink max-sm:hidden"
        >
          {t("documents")}
        </Link>
        <ChevronRight className="-mx-1 size-3.5 text-faint max-sm:hidden" />
        <DocumentIcon document={document} className="text-faint" />
        <h1 className="min-w-0 truncate font-semibold">{document.name}</h1>
        <RoomBadge document={document} />
        <span className="flex-1" />
        <DocumentMenu document={document} version={view === "edit" ? document.version : version} />
      </TopBar>
      <Views document={document} current={view} />
      <Standing document={document} view={view} version={address.version} />
      {view && <RefusalNotice error={error} onRetry={refetch} className="m-4" />}
      {shown()}
    </WrittenIn>
  );
}

function Views({ document, current }: { document: Document; current: DocumentAddress["view"] }) {
  const draft = useDraft(document.id);
  const views = [undefined, "edit", "history", "conflicts"] as const;
  return (
    <nav aria-label={t("views")} className="flex h-10 touch:h-11 shrink-0 gap-5 border-b px-4 md:px-5">
      {views
        .filter((view) => view !== "edit" || !document.archived)
        .map((view) => (
          <Link
            key={view ?? ""}
            {...toDocument(document.id, { view })}
            activeOptions={{ exact: true, explicitUndefined: true }}
            aria-current={view === current && "page"}
            className={clsx(
              "reach -mb-px flex items-center gap-1.5 border-b-2 font-medium text-sm -outline-offset-2",
              view === current ? "border-accent" : "border-transparent text-faint hover:text-ink",
            )}
          >
            {t(view ?? "read")}
            {view === "edit" && draft && (
              <span role="img" aria-label={t("hasDraft")} className="size-1.5 rounded-full bg-accent" />
            )}
            {view === "conflicts" && document.conflicts > 0 && (
              <Count urgent value={document.conflicts} label={t("open", { count: document.conflicts })} />
            )}
          </Link>
        ))}
    </nav>
  );
}
