import { session } from "@/features/roster";
import { language } from "@/i18n";
import { hearDesktop, tellDesktop } from "@/lib/desktop";
import { beginNotifying } from "./notifications";
import { useDesktop } from "./state";

/** Greets the desktop app, and does what it asks until the returned function is called. */
export function listenOnDesktop(open: (href: string) => void) {
  const stop = hearDesktop((message) =>
    message.type === "open" ? open(message.url) : useDesktop.setState(message, true),
  );
  tellDesktop({ type: "hello", language: language(), server_version: session().version });
  beginNotifying().catch(console.warn);
  return stop;
}
