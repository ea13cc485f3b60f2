// The desktop app's window, as the page sees it. In a browser there is none, and all of this does nothing.

export type DesktopState = {
  version: string;
  /** The folder of the Crewroom on this computer, or null for a server elsewhere. */
  home: string | null;
  start_at_login: boolean;
  close_to_tray: boolean;
  has_tray: boolean;
  newer: { version: string; url: string | null } | null;
};

type ToShell =
  | { type: "hello"; language: "en" | "zh"; server_version: string }
  | { type: "badge"; urgent: number; unread: boolean }
  | { type: "notify"; title: string; body: string; tag: string; url: string }
  | { type: "withdraw"; tag: string }
  | { type: "set"; start_at_login?: boolean; close_to_tray?: boolean }
  | { type: "choose_server" }
  | { type: "drag" };

type FromShell = { type: "open"; url: string } | ({ type: "state" } & DesktopState);

const shell = (globalThis as { crewroomDesktop?: { send(message: ToShell): void } }).crewroomDesktop;

export const inDesktop = !!shell;

export const tellDesktop = (message: ToShell) => shell?.send(message);

export function hearDesktop(heard: (message: FromShell) => void) {
  const listener = (event: Event) => heard((event as CustomEvent<FromShell>).detail);
  addEventListener("crewroom:from-desktop", listener);
  return () => removeEventListener("crewroom:from-desktop", listener);
}

/** Opens a page in a see-through window with no frame, above all others. Its place is remembered. */
export const openFloating = (path: `/window/${string}`, size: { width: number; height: number }) =>
  shell ? open(`${path}#floating`, "_blank", `width=${size.width},height=${size.height}`) : null;

/** Call it on `pointerdown`: the window then follows the pointer until it is let go. */
export const dragWindow = () => tellDesktop({ type: "drag" });
