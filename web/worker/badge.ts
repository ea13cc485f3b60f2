// The number on the app's icon. A page in sight keeps it itself.
import { call } from "../src/api/client";

declare const self: ServiceWorkerGlobalScope;

async function recount() {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (!navigator.setAppBadge || windows.some((each) => each.visibilityState === "visible")) return;
  const [{ rooms }, { items }] = await Promise.all([call("room_list", {}), call("inbox_list", {})]);
  const urgent = rooms.map((room) =>
    room.kind === "direct" ? room.unread : room.archived ? 0 : room.mentions,
  );
  await navigator.setAppBadge(urgent.reduce((sum, count) => sum + count, items.length));
}

// A push also reaches a phone that cannot reach the server.
self.addEventListener("push", (event) => event.waitUntil(recount().catch(console.warn)));
