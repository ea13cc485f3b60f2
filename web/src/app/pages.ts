import { createRoute, lazyRouteComponent, redirect } from "@tanstack/react-router";
import { readBoardAddress } from "@/features/board/address";
import { readCalendarAddress } from "@/features/calendar/address";
import { readDocumentAddress } from "@/features/documents/address";
import { readMailAddress } from "@/features/mail/address";
import { readMemoryAddress } from "@/features/memory/address";
import { readTaskAddress } from "@/features/task/address";
import { readPanels, textIn } from "@/lib/panels";
import { isPoppedOut } from "@/lib/windows";
import { rootRoute, shellRoute, signedInRoute } from "./layouts";

const entry = () => import("@/features/entry");
const guest = { getParentRoute: () => rootRoute };
const shell = { getParentRoute: () => shellRoute };

/** Open to anyone. */
export const guestPages = [
  createRoute({ ...guest, path: "/welcome", component: lazyRouteComponent(entry, "LinkPage") }),
  createRoute({ ...guest, path: "/join", component: lazyRouteComponent(entry, "LinkPage") }),
  createRoute({ ...guest, path: "/sign-in", component: lazyRouteComponent(entry, "SignInPage") }),
  createRoute({ ...guest, path: "/sign-in/$provider", component: lazyRouteComponent(entry, "ReturnPage") }),
  createRoute({
    ...guest,
    path: "/waitlist",
    component: lazyRouteComponent(() => import("@/features/waitlist/WaitlistPage"), "WaitlistPage"),
  }),
  createRoute({
    ...guest,
    path: "/operator",
    component: lazyRouteComponent(() => import("@/features/operator/OperatorPage"), "OperatorPage"),
  }),
] as const;

/** The whole window, with no sidebar. */
export const fullPages = [
  createRoute({
    getParentRoute: () => signedInRoute,
    path: "/start",
    validateSearch: (search): { step?: string } => ({ step: textIn(search.step) }),
    component: lazyRouteComponent(() => import("@/features/start"), "StartPage"),
  }),
  createRoute({
    getParentRoute: () => signedInRoute,
    path: "/consent",
    validateSearch: (search): { ticket?: string } => ({ ticket: textIn(search.ticket) }),
    component: lazyRouteComponent(() => import("@/features/consent/ConsentPage"), "ConsentPage"),
  }),
  createRoute({
    getParentRoute: () => signedInRoute,
    path: "/window/figure",
    beforeLoad: () => {
      if (!isPoppedOut) throw redirect({ href: "/", replace: true });
    },
    component: lazyRouteComponent(() => import("@/features/figure/FigureWindow"), "FigureWindow"),
  }),
  createRoute({
    getParentRoute: () => signedInRoute,
    path: "/window/$panel/$room",
    validateSearch: readPanels,
    // Such as when the browser restores a session.
    beforeLoad: ({ params: { room } }) => {
      if (!isPoppedOut)
        throw redirect({ href: `/rooms/${encodeURIComponent(room)}?workbench=true`, replace: true });
    },
    component: lazyRouteComponent(() => import("./PanelWindow"), "PanelWindow"),
  }),
] as const;

const mailPage = createRoute({
  ...shell,
  path: "/mail",
  validateSearch: readMailAddress,
  component: lazyRouteComponent(() => import("@/features/mail/MailPage"), "MailPage"),
});
const mailThread = createRoute({ getParentRoute: () => mailPage, path: "$room" });

export const shellPages = [
  mailPage.addChildren([mailThread]),
  createRoute({
    ...shell,
    path: "/needs-me",
    validateSearch: (search): { item?: string } => ({ item: textIn(search.item) }),
    component: lazyRouteComponent(() => import("@/features/inbox/NeedsMePage"), "NeedsMePage"),
  }),
  createRoute({
    ...shell,
    path: "/tasks/$task",
    validateSearch: readTaskAddress,
    component: lazyRouteComponent(() => import("@/features/task/TaskPage"), "TaskPage"),
  }),
  createRoute({
    ...shell,
    path: "/board",
    validateSearch: readBoardAddress,
    component: lazyRouteComponent(() => import("@/features/board"), "BoardPage"),
  }),
  createRoute({
    ...shell,
    path: "/calendar",
    validateSearch: readCalendarAddress,
    component: lazyRouteComponent(() => import("@/features/calendar/CalendarPage"), "CalendarPage"),
  }),
  createRoute({
    ...shell,
    path: "/plans/$plan",
    component: lazyRouteComponent(() => import("@/features/plans/PlanPage"), "PlanPage"),
  }),
  createRoute({
    ...shell,
    path: "/documents",
    validateSearch: (search): { q?: string; new?: string; room?: string } => ({
      q: textIn(search.q),
      new: search.new === "" ? "" : textIn(search.new),
      room: textIn(search.room),
    }),
    component: lazyRouteComponent(() => import("@/features/documents/DocumentsPage"), "DocumentsPage"),
  }),
  createRoute({
    ...shell,
    path: "/documents/$document",
    validateSearch: readDocumentAddress,
    component: lazyRouteComponent(() => import("@/features/documents/DocumentPage"), "DocumentPage"),
  }),
  createRoute({
    ...shell,
    path: "/agents",
    component: lazyRouteComponent(() => import("@/features/agents"), "AgentsPage"),
  }),
  createRoute({
    ...shell,
    path: "/computers",
    validateSearch: (search): { code?: string } => ({ code: textIn(search.code) }),
    component: lazyRouteComponent(() => import("@/features/computers/ComputersPage"), "ComputersPage"),
  }),
  createRoute({
    ...shell,
    path: "/projects",
    validateSearch: (search): { project?: string; new?: true; bind?: string } => ({
      project: textIn(search.project),
      new: search.new ? true : undefined,
      bind: textIn(search.bind),
    }),
    component: lazyRouteComponent(() => import("@/features/projects/ProjectsPage"), "ProjectsPage"),
  }),
  createRoute({
    ...shell,
    path: "/memory",
    validateSearch: readMemoryAddress,
    component: lazyRouteComponent(() => import("@/features/memory/MemoryPage"), "MemoryPage"),
  }),
  createRoute({
    ...shell,
    path: "/people",
    component: lazyRouteComponent(() => import("@/features/people/PeoplePage"), "PeoplePage"),
  }),
  createRoute({
    ...shell,
    path: "/admin",
    validateSearch: (search): { tab?: string; show?: string } => ({
      tab: textIn(search.tab),
      show: textIn(search.show),
    }),
    component: lazyRouteComponent(() => import("@/features/admin/AdminPage"), "AdminPage"),
  }),
  createRoute({
    ...shell,
    path: "/usage",
    component: lazyRouteComponent(() => import("@/features/usage"), "UsagePage"),
  }),
  createRoute({
    ...shell,
    path: "/settings",
    validateSearch: (search): { tab?: string } => ({ tab: textIn(search.tab) }),
    component: lazyRouteComponent(() => import("@/features/settings"), "SettingsPage"),
  }),
] as const;
