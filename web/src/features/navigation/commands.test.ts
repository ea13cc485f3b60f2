import { QueryClientProvider } from "@tanstack/react-query";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { queryClient } from "@/api";
import type { Command, InView } from "./command";
import { ranked } from "./ranking";

// Enough of a browser to load the commands.
vi.hoisted(() => {
  const nothing = () => undefined;
  vi.stubGlobal("addEventListener", nothing);
  vi.stubGlobal("matchMedia", () => ({ matches: false, addEventListener: nothing }));
  vi.stubGlobal("navigator", { userAgent: "" });
  vi.stubGlobal("document", { documentElement: { dataset: {} }, addEventListener: nothing });
  vi.stubGlobal("window", { setTimeout: nothing });
});
vi.mock("@/lib/media", async (real) => ({ ...(await real()), useNarrow: () => false }));

const SOURCES = import.meta.glob<string>("../../app/*.{ts,tsx}", {
  eager: true,
  query: "?raw",
  import: "default",
});
const ROUTES = Object.values(SOURCES).flatMap((source) =>
  [...source.matchAll(/\bpath: "(.+?)"/g)].map(([, path = ""]) => path),
);

/** The routes that no command leads to, and how each is reached. */
const OTHERWISE: Record<string, string> = {
  "/": "It goes on to a room.",
  "/documents/$document": "A search result.",
  $room: "A mail's search result.",
  "/plans/$plan": "Its tasks, and its card, are search results.",
  "/window/$panel/$room": "A panel that is popped out of the workbench.",
  "/window/figure": "The figure's own window on the desktop, which its command opens.",
  "/consent": "Another app sends a person here.",
  "/welcome": "For someone who is not signed in.",
  "/join": "For someone who is not signed in.",
  "/sign-in": "Signing out.",
  "/sign-in/$provider": "For someone who is not signed in.",
  "/waitlist": "For someone who is not signed in.",
  "/operator": "For the operator, who is no member.",
};

const IN_VIEW = { room: { id: "room_1", kind: "group", joined: true }, task: "task_1" } as InView;

const signIn = (role: string) =>
  queryClient.setQueryData(["session_get", {}], { me: { handle: "maya", role }, workspace: {} });

// As in the app, the commands load once someone is signed in.
signIn("owner");
const { useAllCommands } = await import("./allCommands");

function Listing({ view, commands }: { view: InView; commands: Command[] }) {
  commands.push(...useAllCommands(view));
  return null;
}

function commandsFor(view: InView, role = "owner") {
  signIn(role);
  const commands: Command[] = [];
  const listing = createElement(Listing, { view, commands });
  renderToString(createElement(QueryClientProvider, { client: queryClient }, listing));
  return commands;
}

function unreached(routes: string[]) {
  const paths = commandsFor(IN_VIEW).map(({ href }) => href?.split("?")[0] ?? "");
  const isReached = (route: string) =>
    paths.some((path) => path.match(`^${route.replace(/\$\w+/g, "[^/]+")}$`));
  return routes.filter((route) => !isReached(route) && !OTHERWISE[route]);
}

test("every route is reached from the switcher, and every command leads to a route", () => {
  expect(unreached([...ROUTES, "/forgotten"])).toEqual(["/forgotten"]);
  expect(ROUTES).toEqual(expect.arrayContaining(Object.keys(OTHERWISE)));
  const routes = RegExp(`^(${ROUTES.join("|").replace(/\$\w+/g, "[^/?]+")})(\\?|$)`);
  expect(commandsFor(IN_VIEW).filter(({ href }) => href && !routes.test(href))).toEqual([]);
});

test.each([
  ["new agent", "New agent"],
  ["agent create", "New agent"],
  ["创建任务", "New task"],
  ["配对", "Pair a computer"],
  ["api key", "Settings › Models"],
  ["审计", "Admin › Audit log"],
  ["dark mode", "Theme: Dark"],
  ["log out", "Sign out"],
  ["中文", "简体中文"],
])("%s finds %s first", (typed, name) => {
  expect(ranked(commandsFor({}), typed)[0]?.names[0]).toBe(name);
});

test("a member is not offered what only admins may do", () => {
  const names = (role: string) => commandsFor({}, role).map(({ names }) => names[0]);
  const ofAdmins = ["Admin", "Admin › Queues", "Invite people", "Add a starter crew"];
  expect(names("admin")).toEqual(expect.arrayContaining(ofAdmins));
  expect(names("member").filter((name) => ofAdmins.includes(name))).toEqual([]);
});
