// This browser's side: its permission, its service worker and its subscription.
import { create } from "zustand";
import { call, type PushSettings, type WebPushSubscription } from "@/api";
import { turnOnForDesktop } from "@/features/desktop/notifications";
import { myKey } from "@/features/roster";
import { language } from "@/i18n";
import { inDesktop } from "@/lib/desktop";
import { inPhoneApp } from "@/lib/phone";
import { readStored, writeStored } from "@/lib/stored";
import { appObstacle, useAppState } from "./phoneApp";
import { remember, thisDevice, usePush } from "./state";

const ENDPOINT = "pushEndpoint";
// A browser that cannot reach its push service may never answer.
const PATIENCE_MS = 15_000;

function obstacle(): "insecure" | "denied" | "install" | "unsupported" | undefined {
  if (inDesktop) return undefined;
  if (!isSecureContext) return "insecure";
  if ("Notification" in window && "serviceWorker" in navigator)
    return Notification.permission === "denied" ? "denied" : undefined;
  // Only iOS has this, and there only an installed app has notifications.
  return "standalone" in navigator && !navigator.standalone ? "install" : "unsupported";
}

const useChanges = create(() => 0);
const changed = () => useChanges.setState((count) => count + 1, true);
addEventListener("focus", changed);

/** Why notifications cannot work here, if they cannot. */
export function useObstacle() {
  const [inBrowser, app, settings] = [useChanges(obstacle), useAppState(), usePush().data];
  return inPhoneApp ? appObstacle(app, settings) : inBrowser;
}

export const registered = async () => navigator.serviceWorker?.getRegistration();
const subscribed = async () => (await (await registered())?.pushManager?.getSubscription()) ?? null;

async function subscribe(applicationServerKey: string): Promise<PushSubscription | null> {
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const gaveUp = new Promise<null>((resolve) => setTimeout(resolve, PATIENCE_MS, null));
  try {
    // An old one may be another person's, for another server's key, or over.
    await (await subscribed())?.unsubscribe();
    return await Promise.race([
      pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }),
      gaveUp,
    ]);
  } catch (error) {
    console.warn("This browser has no push service, and so notifies only while a tab is open.", error);
    return null;
  }
}

async function handIn(subscription: PushSubscription | null) {
  const address = subscription && (subscription.toJSON() as unknown as WebPushSubscription);
  const settings = await call("push_subscribe", { subscription: address, language: language() });
  writeStored(myKey(ENDPOINT), subscription?.endpoint);
  remember(settings);
}

/** Tabs share one subscription, so they change it in turn. */
const alone = (work: () => Promise<unknown>) =>
  inDesktop ? work() : navigator.locks.request("crewroom.push", work);

/** Call it from a click: browsers ask for permission only then. Says whether it was given. */
export async function turnOn({ public_key }: PushSettings): Promise<boolean> {
  if (inDesktop) return turnOnForDesktop();
  const granted = (await Notification.requestPermission()) === "granted";
  changed();
  if (granted) await alone(async () => handIn(await subscribe(public_key)));
  return granted;
}

async function unsubscribe() {
  writeStored(myKey(ENDPOINT), undefined);
  await (await subscribed())?.unsubscribe();
}

export const turnOff = () =>
  alone(async () => {
    remember(await call("push_unsubscribe", {}));
    await unsubscribe();
  });

export const keepToTabs = () => alone(() => unsubscribe().then(() => handIn(null)));

/** Brings the server and the browser to agree: either may have changed while no tab was open. */
export async function reconcile() {
  if (!(await registered()) || !("Notification" in window)) return;
  await alone(async () => {
    const [settings, subscription] = await Promise.all([call("push_get", {}), subscribed()]);
    const [device, endpoint] = [thisDevice(settings), readStored<string>(myKey(ENDPOINT))];
    const allowed = Notification.permission === "granted";
    if (endpoint && !subscription && allowed) await handIn(await subscribe(settings.public_key));
    else if (!device) await unsubscribe();
    else if (!allowed) remember(await call("push_unsubscribe", {}));
    else if (device.language !== language() || subscription?.endpoint !== endpoint)
      await handIn(subscription);
  });
}
