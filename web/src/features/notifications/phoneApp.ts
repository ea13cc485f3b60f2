// The phone app's side: its permission, and its token at Apple's or Google's service.
import { create } from "zustand";
import { call, type PushSettings } from "@/api";
import { language } from "@/i18n";
import { askPhone, onPhone, type Permission, phoneSystem } from "@/lib/phone";
import { remember, thisDevice } from "./state";
import { t } from "./strings";

// A phone that cannot reach its service may never answer.
const PATIENCE_MS = 20_000;
// Android shows a banner for this importance and above.
const HIGH = 4;

const carrier = () => (phoneSystem() === "ios" ? "apns" : "fcm");

export const useAppState = create<{ canPush?: boolean; permission?: Permission }>(() => ({}));

export function appObstacle(
  { canPush, permission }: ReturnType<typeof useAppState.getState>,
  settings?: PushSettings,
): "appCannot" | "apnsOff" | "fcmOff" | "appDenied" | undefined {
  if (canPush === false) return "appCannot";
  if (settings && !settings.app_carriers.includes(carrier())) return `${carrier()}Off`;
  return permission === "denied" ? "appDenied" : undefined;
}

async function look() {
  const [{ canPush }, { receive }] = await Promise.all([
    askPhone("Server.state"),
    askPhone("PushNotifications.checkPermissions"),
  ]);
  useAppState.setState({ canPush, permission: receive });
  return useAppState.getState();
}

function register(): Promise<string> {
  const stops: (() => void)[] = [];
  return new Promise<string>((resolve, reject) => {
    const fail = (why: string) => reject(new Error(t("notRegistered", { why })));
    const timer = setTimeout(() => fail(t("noAnswer")), PATIENCE_MS);
    stops.push(
      () => clearTimeout(timer),
      onPhone("PushNotifications.registration", ({ value }) => resolve(value)),
      onPhone("PushNotifications.registrationError", ({ error }) => fail(error)),
    );
    askPhone("PushNotifications.register").catch(({ message }) => fail(message));
  }).finally(() => {
    for (const stop of stops) stop();
  });
}

async function handIn() {
  if (carrier() === "fcm")
    await askPhone("PushNotifications.createChannel", {
      id: "messages",
      name: t("channel"),
      importance: HIGH,
    });
  const app = { carrier: carrier(), token: await register() } as const;
  remember(await call("push_subscribe", { app, language: language() }));
}

/** Says whether permission was given. */
export async function turnOnInApp(): Promise<boolean> {
  await askPhone("PushNotifications.requestPermissions");
  const state = await look();
  // Android's plugin would crash an app that was built without Firebase.
  if (!state.canPush) throw new Error(t("appCannot"));
  if (state.permission === "granted") await handIn();
  return state.permission === "granted";
}

/** A token or the permission may have changed while the app was away. */
export async function reconcileInApp() {
  const [state, settings] = await Promise.all([look(), call("push_get", {})]);
  if (!thisDevice(settings)) return;
  if (state.permission !== "granted") remember(await call("push_unsubscribe", {}));
  else if (!appObstacle(state, settings)) await handIn();
}

/** Android does not say what a shown notification leads to, so there it stays. */
export async function closeInApp(isSettled: (url: string) => boolean) {
  const { notifications: shown } = await askPhone("PushNotifications.getDeliveredNotifications");
  const notifications = shown.filter(({ data }) => data?.url && isSettled(data.url));
  if (notifications.length)
    await askPhone("PushNotifications.removeDeliveredNotifications", { notifications });
}

/** Until the returned function is called. A tap that started the app is held until this listens. */
export function listenInApp(open: (url: string) => void) {
  const back = () => document.hidden || reconcileInApp().catch(console.warn);
  document.addEventListener("visibilitychange", back);
  back();
  const stop = onPhone("PushNotifications.pushNotificationActionPerformed", ({ notification: { data } }) => {
    if (data?.url && /^\/\w/.test(data.url)) open(data.url);
  });
  return () => {
    document.removeEventListener("visibilitychange", back);
    stop();
  };
}
