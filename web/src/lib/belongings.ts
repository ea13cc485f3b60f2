// What this browser stores of a workspace belongs to one member, and goes when their sign-in does.
import { readStored, writeStored } from "./stored";

const OWNER = "crewroom.member";
const ANY_MEMBERS = "crewroom.member_";
/** The cache that holds what is shown offline. */
export const COPY = "crewroom.copy";

export const owner = () => readStored<string>(OWNER);

// Only a secure page has caches.
export const dropCopy = async () => globalThis.caches?.delete(COPY).catch(console.warn);

/** Wipes what is anyone else's: with no member, everything. */
export async function keepOnlyFor(member?: string) {
  const changed = owner() !== member;
  writeStored(OWNER, member);
  for (const key of Object.keys(localStorage))
    if (key.startsWith(ANY_MEMBERS) && !key.startsWith(`crewroom.${member}.`)) localStorage.removeItem(key);
  if (!member) navigator.clearAppBadge?.().catch(() => {});
  if (changed || !member) await dropCopy();
}

/** Tabs share one cookie, so a tab must not go on as someone who has signed out in another. */
export const leaveWith = (member: string) =>
  addEventListener("storage", ({ key }) => key === OWNER && owner() !== member && location.reload());
