import { cached, type Member, onEvent, onReconnect, patch, refresh, upsert, useVerb } from "@/api";

function remember(member: Member) {
  const before = memberNamed(member.handle);
  patch("member_list", ({ members }) => {
    // A replayed event says who was online back then.
    const online = members.find((each) => each.handle === member.handle)?.online ?? member.online;
    return { members: upsert(members, { ...member, online }, "handle") };
  });
  // A newcomer's presence can overtake the news of them, and then had nobody to apply to.
  if (!before.active && member.active) refresh("member_list");
}

onEvent("member.joined", remember);
onEvent("member.updated", remember);
onEvent("presence.changed", ({ member, online }) =>
  patch("member_list", ({ members }) => ({
    members: members.map((each) => (each.handle === member ? { ...each, online } : each)),
  })),
);
onEvent("presence.many_changed", ({ online, offline }) => {
  const [came, left] = [new Set(online), new Set(offline)];
  patch("member_list", ({ members }) => ({
    members: members.map((each) =>
      came.has(each.handle) || left.has(each.handle) ? { ...each, online: came.has(each.handle) } : each,
    ),
  }));
});
onReconnect(() => refresh("member_list"));

const NOBODY: Member[] = [];
const indexes = new WeakMap<Member[], (handle: string) => Member>();

function lookUpIn(members: Member[]) {
  let lookUp = indexes.get(members);
  if (!lookUp) {
    const byHandle = new Map(members.map((member) => [member.handle, member]));
    lookUp = (handle) => byHandle.get(handle) ?? stranger(handle);
    indexes.set(members, lookUp);
  }
  return lookUp;
}

const stranger = (handle: string): Member => ({
  id: handle,
  handle,
  name: handle,
  kind: "person",
  role: "member",
  title: "",
  emoji: "",
  avatar: null,
  owner: null,
  active: false,
  online: false,
});

/** Everyone, former members included: see `active`. */
export const useMembers = () => useVerb("member_list", {}).data?.members ?? NOBODY;

/** Finds members by handle. One that the roster lacks is shown by its handle alone. */
export const useRoster = () => lookUpIn(useMembers());

export const useMember = (handle: string) =>
  useVerb("member_list", {}, { select: ({ members }) => lookUpIn(members)(handle) }).data ?? stranger(handle);

export const memberNamed = (handle: string) => lookUpIn(cached("member_list", {})?.members ?? NOBODY)(handle);
