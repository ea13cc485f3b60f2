import { createRootRoute, createRoute, redirect } from "@tanstack/react-router";
import { queryClient, Refusal, verbQuery } from "@/api";
import { connect } from "@/api/socket";
import { orSaved, prepareForOffline } from "@/features/offline";
import { language } from "@/i18n";
import { loadServerWords } from "@/i18n/serverWords";
import { afterSignInEnded, keepOnlyFor, leaveWith } from "@/lib/belongings";
import { readPanels } from "@/lib/panels";
import { Shell } from "./Shell";

export const rootRoute = createRootRoute({
  // A room is shown at once, and its few sentences of the server's are drawn again. Other pages wait.
  loader: async ({ location: { pathname } }) => {
    const loading = language() === "zh" && loadServerWords();
    if (!/^\/(rooms\/|$)/.test(pathname)) await loading;
  },
});

let connected = false;

const here = () => location.pathname + location.search;

async function begin() {
  const asked = queryClient.ensureQueryData(verbQuery("session_get", {}));
  const { cursor, me } = await orSaved(asked).catch(async (error) => {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    await afterSignInEnded();
    throw redirect({ href: signInAddress(), replace: true });
  });
  if (connected) return;
  connected = true;
  keepOnlyFor(me.id);
  leaveWith(me.id);
  prepareForOffline();
  connect(cursor);
}

async function enter() {
  if (!connected) await begin();
  await Promise.all([
    queryClient.ensureQueryData(verbQuery("member_list", {})),
    queryClient.ensureQueryData(verbQuery("room_list", {})),
  ]);
}

const signInAddress = () =>
  here() === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next: here() })}`;

/** Below this route someone is signed in, the socket is opening, and the roster and rooms are loaded. */
export const signedInRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: "signed-in",
  beforeLoad: enter,
});

/** Below this route, pages also have the sidebar beside them. */
export const shellRoute = createRoute({
  getParentRoute: () => signedInRoute,
  id: "shell",
  validateSearch: readPanels,
  component: Shell,
});
