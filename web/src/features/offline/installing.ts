import { inPhoneApp } from "@/lib/phone";
import { useInstalling } from ".";

/** How this browser installs the app, unless it cannot or has done so. */
export function useWayToInstall(): "prompt" | "byHand" | undefined {
  if (useInstalling(({ offer }) => !!offer)) return "prompt";
  // Only Safari has this, and a page cannot ask it.
  return !inPhoneApp && "standalone" in navigator && !navigator.standalone ? "byHand" : undefined;
}

/** The browser's offer is good for one prompt. */
export async function install() {
  const { offer } = useInstalling.getState();
  useInstalling.setState({ offer: undefined });
  await offer?.prompt();
}
