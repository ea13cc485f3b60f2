import {
  type Agent,
  type ComputerView,
  type EngineFacts,
  onEvent,
  onReconnect,
  type Pod,
  refresh,
  useVerb,
} from "@/api";
import { memberNamed } from "@/features/roster";
import { inWords } from "@/i18n/refusals";
import { t } from "./strings";

export const BUILT_IN = "built-in";
/** In place of a computer's id: the agent's own pod. */
export const POD = "pod";
export const EVERYONE = "all";

const ACP_TITLES = new Map([
  ["gemini", "Gemini CLI"],
  ["opencode", "OpenCode"],
  ["cursor", "Cursor"],
]);

function lookAgain() {
  refresh("computer_list");
  refresh("agent_suggest");
}

onEvent("computer.updated", lookAgain);
// A server node that dies announces nothing: its computers' agents just go offline.
onEvent("presence.many_changed", ({ online, offline }) => {
  if ([...online, ...offline].some((member) => memberNamed(member).kind === "agent"))
    refresh("computer_list");
});
onEvent("presence.changed", ({ member }) => memberNamed(member).kind === "agent" && refresh("computer_list"));
// A revoked computer is listed until its last agent leaves.
onEvent("agent.updated", () => refresh("computer_list"));
onReconnect(lookAgain);

export const useAgents = () => useVerb("agent_list", {}).data?.agents ?? [];

/** The built-in one first. */
export const useComputers = () => useVerb("computer_list", {}).data?.computers;

/** Those on which I may put any agent. */
export const usePlaces = () => useComputers()?.filter(({ can_place, pod }) => can_place && !pod);

export const useHasPods = () => Boolean(useVerb("computer_list", {}).data?.pod_limit);

export const useIsVacant = ({ id }: ComputerView) =>
  useVerb("agent_list", {}).data?.agents.every(({ computer }) => computer !== id) ?? false;

export const isStuck = ({ state, problem }: Pod) =>
  problem !== null && state !== "stopped" && state !== "running";

export const useComputer = (id?: string | null) =>
  useComputers()?.find((each) => each.id === (id ?? BUILT_IN));

export const useVendorEngines = (computer?: string | null) =>
  useComputer(computer)?.facts?.engines.filter(({ name }) => name !== "managed");

export const computerName = ({ id, name }: ComputerView) => (id === BUILT_IN ? t("builtIn") : name);

export const engineName = (engine: Agent["engine"]) => t(`engine_${engine}`);

/** As `engineName`, but tells the known ACP agents apart. */
export const engineTitle = ({ name, command }: { name: Agent["engine"]; command?: string | null }) =>
  (name === "acp" && ACP_TITLES.get(command ?? "")) || engineName(name);

export const isReady = (engine: EngineFacts) => engine.installed && engine.signed_in !== false;

/** What to do about an engine that cannot be used. The command comes from the computer's own sentence. */
export function engineFix({ installed, signed_in, problem = "" }: EngineFacts): string {
  const command = /`[^`]+`/.exec(problem)?.[0];
  if (!command || (installed && signed_in !== false)) return inWords(problem);
  return t(installed ? "signInWith" : "installWith", { command });
}

export function engineProblem(engine: EngineFacts): string {
  const fix = engineFix(engine);
  return isReady(engine) ? fix : t("notReady", { engine: engineTitle(engine), fix });
}
