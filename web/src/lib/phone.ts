// The phone app that wraps this page, as the page sees it. In a browser there is none.

export type Permission = "prompt" | "prompt-with-rationale" | "granted" | "denied";
/** `data` is what the server sent beside the words. */
export type Shown = { id: string; data?: { url?: string } };

interface Methods {
  "App.minimizeApp": () => void;
  "Server.choose": () => void;
  "Server.state": () => { canPush: boolean };
  "SystemBars.setStyle": (options: { style: "DARK" | "LIGHT" | "DEFAULT" }) => void;
  "PushNotifications.checkPermissions": () => { receive: Permission };
  "PushNotifications.requestPermissions": () => { receive: Permission };
  "PushNotifications.register": () => void;
  "PushNotifications.createChannel": (channel: { id: string; name: string; importance: number }) => void;
  "PushNotifications.getDeliveredNotifications": () => { notifications: Shown[] };
  "PushNotifications.removeDeliveredNotifications": (options: { notifications: Shown[] }) => void;
}

interface Events {
  "App.backButton": { canGoBack: boolean };
  "PushNotifications.registration": { value: string };
  "PushNotifications.registrationError": { error: string };
  "PushNotifications.pushNotificationActionPerformed": { notification: Shown };
}

/** What Capacitor puts in the page before any script of ours runs. */
interface Bridge {
  getPlatform(): "ios" | "android";
  nativePromise(plugin: string, method: string, options: object): Promise<never>;
  addListener(plugin: string, event: string, handler: (data: never) => void): { remove(): void };
}

const bridge = () => (globalThis as unknown as { Capacitor: Bridge }).Capacitor;
const parts = (name: string) => name.split(".") as [string, string];

export const inPhoneApp = "Capacitor" in globalThis;

export const phoneSystem = () => bridge().getPlatform();

export const askPhone = <Name extends keyof Methods>(
  name: Name,
  ...[options]: Parameters<Methods[Name]>
): Promise<ReturnType<Methods[Name]>> => bridge().nativePromise(...parts(name), options ?? {});

/** Handles an event until the returned function is called. */
export function onPhone<Name extends keyof Events>(name: Name, handler: (data: Events[Name]) => void) {
  const listening = bridge().addListener(...parts(name), handler);
  return () => void listening.remove();
}
