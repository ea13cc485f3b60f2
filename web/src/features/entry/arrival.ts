import { dropCopy } from "@/lib/belongings";

const BROWSERS = {
  Crewroom: /CrewroomApp/,
  Edge: /Edg/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = { iOS: /iPhone|iPad/, Android: /Android/, macOS: /Mac/, Windows: /Windows/, Linux: /Linux/ };

/** What this browser is called in the list of those that are signed in. */
export function deviceName(userAgent = navigator.userAgent): string {
  const first = (known: Record<string, RegExp>) =>
    Object.keys(known).find((name) => known[name]?.test(userAgent));
  return [first(BROWSERS) ?? "Browser", first(SYSTEMS)].filter(Boolean).join(" · ");
}

/** After signing in. On a slow server the app would open on its offline copy, which may be someone else's. */
export const goInside = (address = "/") => void dropCopy().then(() => location.replace(address));

/** Where to go after signing in. A link can say anything, so it must be a page of this server. */
export function destination(next: string | null, origin: string): string {
  const url = next && URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return url?.origin === origin && url.protocol.startsWith("http") ? url.href : `${origin}/`;
}
