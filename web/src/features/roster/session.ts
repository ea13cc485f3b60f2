import { cached, call, type Member, onEvent, patch, type Session, useVerb } from "@/api";
import { stayThrough } from "@/api/socket";
import { afterSignInEnded, whileLeaving } from "@/lib/belongings";

onEvent("workspace.updated", (workspace) => patch("session_get", (old) => ({ ...old, workspace })));
onEvent("member.updated", (member) =>
  patch("session_get", (old) => (old.me.handle === member.handle ? { ...old, me: member } : old)),
);

/** For code inside the shell, which loads the session before it shows anything. */
export function session(): Session {
  const loaded = cached("session_get", {});
  if (!loaded) throw new Error("The session was read before it was loaded.");
  return loaded;
}

export const myHandle = () => session().me.handle;
export const useSession = () => useVerb("session_get", {}).data ?? session();
export const useMe = () => useSession().me;
export const isAdmin = (member: Member) => member.role !== "member";

export async function endSession() {
  await whileLeaving(() => stayThrough(call("session_end", {})));
  await afterSignInEnded();
}

/** A fresh page, so that nothing of one person's stays in memory for the next. */
export async function signOut() {
  await endSession();
  location.assign("/sign-in");
}

/** A key in the browser's storage that is this member's alone. */
export const myKey = (name: string) => `crewroom.${session().me.id}.${name}`;
