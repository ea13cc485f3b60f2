export { MemberLine } from "./MemberLine";
export { MemberPicker } from "./MemberPicker";
export { memberNamed, useMember, useMembers, useRoster } from "./members";
export { endSession, isAdmin, myHandle, myKey, session, signOut, useMe, useSession } from "./session";
