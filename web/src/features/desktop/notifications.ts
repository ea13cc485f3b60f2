// The app shows what comes over the event socket, so it needs no permission and no service worker.
import { call, type PushNotification } from "@/api";
import { remember, thisDevice } from "@/features/notifications/state";
import { myKey } from "@/features/roster";
import { language } from "@/i18n";
import { tellDesktop } from "@/lib/desktop";
import { readStored, writeStored } from "@/lib/stored";

const BEGUN = "desktopNotifications";

/** The page that each notification opens, by its tag. */
const shown = new Map<string, string>();

export function showOnDesktop(notification: PushNotification) {
  shown.set(notification.tag, notification.url);
  tellDesktop({ type: "notify", ...notification });
}

export function closeOnDesktop(isSettled: (url: string) => boolean) {
  for (const [tag, url] of shown)
    if (isSettled(url) && shown.delete(tag)) tellDesktop({ type: "withdraw", tag });
}

export async function turnOnForDesktop() {
  remember(await call("push_subscribe", { language: language() }));
  return true;
}

/** They are on from the first sign-in, until the person turns them off. */
export async function beginNotifying() {
  const device = thisDevice(await call("push_get", {}));
  if (device ? device.language !== language() : !readStored(myKey(BEGUN))) await turnOnForDesktop();
  writeStored(myKey(BEGUN), true);
}
