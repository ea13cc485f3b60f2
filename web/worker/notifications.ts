import { call } from "../src/api/client";
import type { PushNotification, WebPushSubscription } from "../src/api/schema";
import { inTurn } from "../src/features/notifications/shown";

declare const self: ServiceWorkerGlobalScope;

// These have no sidebar, and do not listen for where to go.
const APART = /^\/(window|sign-in|welcome|join|start|consent)\b/;

function show({ title, body, tag, url }: PushNotification) {
  // Without `renotify`, one that replaces another arrives in silence.
  const options = { body, tag, renotify: true, icon: "/icon-192.png", data: url };
  return inTurn(() => self.registration.showNotification(title, options));
}

async function open(url: string) {
  // The one that was focused last comes first.
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = windows.find((each) => !APART.test(new URL(each.url).pathname));
  // A message spares it a reload, which would lose what is being typed or uploaded.
  tab?.postMessage({ open: url });
  await (tab?.focus() ?? self.clients.openWindow(url));
}

async function renew({ oldSubscription, newSubscription }: PushSubscriptionChangeEvent) {
  const { public_key } = await call("push_get", {});
  const renewed =
    newSubscription ??
    (await self.registration.pushManager.subscribe(
      oldSubscription?.options ?? { userVisibleOnly: true, applicationServerKey: public_key },
    ));
  await call("push_subscribe", { subscription: renewed.toJSON() as unknown as WebPushSubscription });
}

self.addEventListener("push", (event) => event.data && event.waitUntil(show(event.data.json())));
// From a tab, in a browser that gets its notifications over the event socket.
self.addEventListener("message", (event) => event.data.show && event.waitUntil(show(event.data.show)));
self.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew(event)));
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
