import { CapacitorHttp, registerPlugin } from "@capacitor/core";
import { type Text, t } from "./strings";

/** `ServerPlugin`, in Java and in Swift. */
export const Server = registerPlugin<{
  /** `failed` says that the remembered server did not load. */
  state(): Promise<{ origin?: string; failed: boolean }>;
  /** Remembers the server, and starts the web view anew on it. */
  open(place: { origin: string; path: string }): Promise<void>;
}>("Server");

const PATIENCE_MS = 10_000;
const HOST = /^([a-z0-9-]+(\.[a-z0-9-]+)*|\[[0-9a-f:]+\])$/;
const LOOPBACK = /^((.*\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const WAYS_IN = ["/welcome", "/join"];

function parsed(text: string): URL | undefined {
  try {
    const url = new URL(text);
    return /^https?:$/.test(url.protocol) && HOST.test(url.hostname) && !url.username && !url.password
      ? url
      : undefined;
  } catch {
    return undefined;
  }
}

export const isCode = (text: string) => WAYS_IN.includes(parsed(text)?.pathname ?? "");

/** It is asked natively, since a server refuses pages of other origins. A link's secret is not sent. */
async function objection({ origin, protocol, hostname }: URL): Promise<Text | undefined> {
  if (LOOPBACK.test(hostname)) return "loopback";
  if (protocol !== "https:") return "plainHttp";
  const answer = await CapacitorHttp.get({
    url: `${origin}/manifest.webmanifest`,
    responseType: "text",
    disableRedirects: true,
    connectTimeout: PATIENCE_MS,
    readTimeout: PATIENCE_MS,
  }).catch(() => undefined);
  if (!answer || answer.status >= 500) return "unreachable";
  // Whatever is asked for, an answer whose type is JSON comes parsed.
  const body = typeof answer.data === "string" ? answer.data : JSON.stringify(answer.data);
  if (/"reason":\s*"unknown_host"/.test(body)) return "unknownHost";
  return /"name":\s*"Crewroom"/.test(body) ? undefined : "notCrewroom";
}

/** Opens an address, a sign-in link or an invitation, or returns why it cannot. */
export async function connect(text: string): Promise<string | undefined> {
  const url = parsed(text.includes("://") ? text : `https://${text}`);
  if (!url) return t("notAnAddress");
  const problem = await objection(url);
  if (problem) return t(problem, url.host);
  await Server.open({
    origin: url.origin,
    path: WAYS_IN.includes(url.pathname) ? url.pathname + url.hash : "/",
  });
}
