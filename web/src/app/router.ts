import {
  createRoute,
  createRouter,
  lazyRouteComponent,
  redirect,
  retainSearchParams,
} from "@tanstack/react-router";
import { HomePage, RoomPage } from "@/features/conversation";
import { isTask } from "@/features/rooms";
import { readBenchAddress } from "@/features/workbench/address";
import { isMail } from "@/lib/lane";
import { textIn } from "@/lib/panels";
import { inMainWindow } from "@/lib/windows";
import { Crashed, NotFound, Starting } from "./Fallbacks";
import { rootRoute, shellRoute, signedInRoute } from "./layouts";
import { fullPages, guestPages, shellPages } from "./pages";

const getParentRoute = () => shellRoute;

const chatPages = [
  createRoute({ getParentRoute, path: "/", component: HomePage }),
  createRoute({
    getParentRoute,
    path: "/rooms/$room",
    validateSearch: readBenchAddress,
    search: { middlewares: [retainSearchParams(["workbench"])] },
    // Whatever links to a room need not know whether it is a task's or a mail thread's.
    beforeLoad: ({ params: { room }, search }) => {
      if (isMail(room)) throw redirect({ to: "/mail/$room", params: { room }, search, replace: true });
      if (isTask(room))
        throw redirect({
          to: "/tasks/$task",
          params: { task: room },
          search: { ...search, view: "comments" },
          replace: true,
        });
    },
    component: RoomPage,
  }),
  createRoute({
    getParentRoute,
    path: "/rooms",
    component: lazyRouteComponent(() => import("@/features/rooms/BrowsePage"), "BrowsePage"),
  }),
  createRoute({
    getParentRoute,
    path: "/search",
    validateSearch: (search): { q?: string; kind?: string; in?: string; by?: string } => ({
      q: textIn(search.q),
      kind: textIn(search.kind),
      in: textIn(search.in),
      by: textIn(search.by),
    }),
    component: lazyRouteComponent(() => import("@/features/search/SearchPage"), "SearchPage"),
  }),
] as const;

export const router = createRouter({
  routeTree: rootRoute.addChildren([
    ...guestPages,
    signedInRoute.addChildren([...fullPages, shellRoute.addChildren([...chatPages, ...shellPages])]),
  ]),
  defaultPreload: "intent",
  defaultPendingComponent: Starting,
  defaultErrorComponent: Crashed,
  defaultNotFoundComponent: NotFound,
});

export const goInMainWindow = inMainWindow("go", (href: string): unknown => router.navigate({ href }));

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
