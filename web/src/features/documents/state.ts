import { keepPreviousData } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Document, onEvent, onReconnect, patch, refreshSoon, useVerb } from "@/api";

export const LONGEST = 200_000;
export const LONGEST_NAME = 120;

function replaceEverywhere(document: Document) {
  const newer = (old: Document) =>
    old.id === document.id && old.version <= document.version ? document : old;
  patch("document_list", (old) => ({ ...old, documents: old.documents.map(newer) }));
  patch("document_resolve", ({ documents }) => ({
    documents: Object.fromEntries(Object.entries(documents).map(([name, old]) => [name, newer(old)])),
  }));
}

/** What a name means, and what a search finds, is the server's to say. */
function lookAgain() {
  refreshSoon("document_resolve");
  refreshSoon("document_list");
}

export function rememberDocument(document: Document) {
  replaceEverywhere(document);
  lookAgain();
  refreshSoon("document_history");
  refreshSoon("document_conflict");
}

onEvent("document.updated", rememberDocument);
onEvent("document.locked", replaceEverywhere);
onEvent("document.conflict_updated", () => refreshSoon("document_conflicts"));
onEvent("room.updated", lookAgain);
onEvent("room.left", lookAgain);
onReconnect(lookAgain);

export const meantBy = (found: { documents: Record<string, Document> } | undefined, name: string) =>
  found && Object.hasOwn(found.documents, name) ? found.documents[name] : undefined;

/** By its id or a name. `data` is null if there is none. */
export const useDocument = (name: string) =>
  useVerb(
    "document_resolve",
    { names: [name] },
    { enabled: !!name, select: ({ documents }) => Object.values(documents)[0] ?? null },
  );

/** A version never changes. While one is on its way, the last one is still given: see `shown.version`. */
export const useVersion = (id: string, version: number) =>
  useVerb(
    "document_read",
    { name: id, version },
    { enabled: version > 0, placeholderData: keepPreviousData },
  );

/** Version 0 is the empty text. */
export function useText(id: string, version: number) {
  const { data, error, refetch } = useVerb("document_read", { name: id, version }, { enabled: version > 0 });
  return { text: version > 0 ? data?.text : "", error, refetch };
}

/** Who holds its write lock. No event says that a lock has lapsed. */
export function useLockHolder({ lock }: Document): string | undefined {
  const until = lock ? Date.parse(lock.expires_at) : 0;
  const [lapsed, setLapsed] = useState(0);
  useEffect(() => {
    if (!until) return;
    const timer = setTimeout(() => setLapsed(until), until - Date.now());
    return () => clearTimeout(timer);
  }, [until]);
  return until > Math.max(lapsed, Date.now()) ? lock?.holder : undefined;
}
