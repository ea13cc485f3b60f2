// What this browser stores of a workspace belongs to one member, and goes when they sign out.
import { readStored, writeStored } from "./stored";

const OWNER = "crewroom.member";
const LEAVING = "crewroom.leaving";
const ANY_MEMBERS = "crewroom.member_";
const WRITING = /^crewroom\.member_[^.]+\.((outbox|draft|document|mail)\.|lineComments$)/;
/** The cache that holds what is shown offline. */
export const COPY = "crewroom.copy";

export const owner = () => readStored<string>(OWNER);

// Only a secure page has caches.
export const dropCopy = async () => globalThis.caches?.delete(COPY).catch(console.warn);

const clearBadge = () => navigator.clearAppBadge?.().catch(() => {});

/** Wipes what is anyone else's: with no member, everything. */
export async function keepOnlyFor(member?: string) {
  const changed = owner() !== member;
  writeStored(OWNER, member);
  writeStored(LEAVING, undefined);
  for (const key of Object.keys(localStorage))
    if (key.startsWith(ANY_MEMBERS) && !key.startsWith(`crewroom.${member}.`)) localStorage.removeItem(key);
  if (changed) await dropCopy();
}

/** Whether there is text here that the server does not have. */
export const holdsWriting = () => Object.keys(localStorage).some((key) => WRITING.test(key));

/** Noted first, since other tabs may learn of the end before this one. A failure leaves their writing safe. */
export async function whileLeaving(end: () => Promise<unknown>) {
  writeStored(LEAVING, true);
  await end().catch((error) => {
    writeStored(LEAVING, undefined);
    throw error;
  });
}

/** Nobody is signed in. Unless the member chose that, what they wrote is kept for their return. */
export const afterSignInEnded = () =>
  Promise.all([keepOnlyFor(readStored(LEAVING) ? undefined : owner()), dropCopy(), clearBadge()]);

/** Tabs share one cookie, so a tab must not go on as someone who has signed out in another. */
export const leaveWith = (member: string) =>
  addEventListener("storage", ({ key }) => key === OWNER && owner() !== member && location.reload());
