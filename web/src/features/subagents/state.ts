import { onEvent, patch, refresh, refreshSoon, type SubagentSettings, useVerb } from "@/api";

export const rememberSettings = (settings: SubagentSettings) => patch("subagent_settings", () => settings);

onEvent("subagent.configured", rememberSettings);
// The list names its providers, which can be renamed or deleted.
onEvent("provider.updated", () => refresh("subagent_settings"));
onEvent("provider.deleted", () => refresh("subagent_settings"));
// A subagent is on no board, so its task's page gets no `task.updated`.
onEvent("subagent.updated", () => {
  refreshSoon("worklist_get");
  refreshSoon("dispatch_record");
});

export const useSubagentSettings = () => useVerb("subagent_settings", {});
