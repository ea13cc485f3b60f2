import { keepPreviousData } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Input, type Output, onEvent, queryClient, refreshSoon, useVerb } from "@/api";

const SETTLE_MS = 150;

/** A result that is edited or deleted is looked for again. New ones do not move the list under the reader. */
function changed({ id }: { id: string }) {
  const answers = queryClient.getQueriesData<Output<"workspace_search">>({ queryKey: ["workspace_search"] });
  if (answers.some(([, answer]) => answer?.hits.some((hit) => hit.id === id)))
    refreshSoon("workspace_search");
}

onEvent("message.updated", changed);
onEvent("task.updated", changed);
onEvent("memory.updated", changed);
onEvent("document.updated", changed);
onEvent("memory.private_changed", () => refreshSoon("workspace_search"));
onEvent("room.left", () => refreshSoon("workspace_search"));

export const useHits = (wanted: Input<"workspace_search">) =>
  useVerb("workspace_search", wanted, {
    enabled: !!wanted.query,
    gcTime: 0,
    placeholderData: keepPreviousData,
  });

/** The text, once it has stopped changing. */
export function useSettled(text: string) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
