// Runs inside OpenCode, and sends the daemon what its ACP server leaves out.

const notify = (name, params = {}) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", method: `_crewroom/${name}`, params })}\n`);

const HARMLESS = ["read", "glob", "grep", "list", "lsp", "skill", "todowrite"];
const ASKED = ["bash", "edit", "webfetch", "websearch"];
// These need a terminal. A subagent's questions are never passed on, so it would wait for ever.
const SWITCHED_OFF = ["question", "plan_enter", "plan_exit", "task"];

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

const asking = (rule) => (typeof rule === "object" ? mapValues(rule, asking) : rule === "deny" ? rule : "ask");

// The last rule that matches wins. The star keeps our keys apart from the owner's.
const rules = (names, action) => Object.fromEntries(names.map((name) => [`${name}*`, action]));

function tightened(permission = {}) {
  const owners = typeof permission === "string" ? { "*": permission } : { ...permission };
  if (owners["*"] === "allow") delete owners["*"];
  const kept = mapValues(owners, (rule, name) => (HARMLESS.includes(name) ? rule : asking(rule)));
  const guarded = process.env.CREWROOM_GUARDED ? { "**": "ask", ...rules(["skill"], "deny") } : {};
  return { ...kept, ...guarded, ...rules(SWITCHED_OFF, "deny") };
}

export const Crewroom = async () => ({
  async config(config) {
    // Those that come with a session are not in its configuration.
    const passedOn = process.env.CREWROOM_MCP_SERVERS.split(" ");
    const servers = [...passedOn, ...Object.keys(config.mcp ?? {})].map((name) => name.replace(/[^\w-]/g, "_"));
    const defaults = rules([...ASKED, ...servers.map((name) => `${name}_?`)], "ask");
    config.permission = { ...defaults, ...tightened(config.permission) };
    for (const agent of Object.values(config.agent ?? {})) agent.permission = tightened(agent.permission);
    notify("ready");
  },

  async "chat.params"() {
    notify("reply");
  },

  async "shell.env"(_, output) {
    output.env.OPENCODE_SERVER_PASSWORD = "";
  },

  async event({ event: { type, properties } }) {
    if (type === "message.updated" && properties.info.finish) {
      const { id, providerID, modelID, tokens } = properties.info;
      notify("usage", { id, model: `${providerID}/${modelID}`, tokens });
    } else if (type === "session.status" && properties.status.type === "retry") {
      notify("retry", { words: properties.status.message, at: properties.status.next });
    } else if (type === "session.error") {
      notify("error", { status: properties.error?.data?.statusCode });
    }
  },
});
