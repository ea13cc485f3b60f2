import { create } from "zustand";
import { signOut } from "@/features/roster";
import { holdsWriting } from "@/lib/belongings";

type Overlay = "switcher" | "shortcuts" | "signOut" | null;

export const useOverlay = create<Overlay>(() => null);
export const show = (overlay: Overlay) => useOverlay.setState(overlay, true);

export const askToSignOut = async () => (holdsWriting() ? show("signOut") : signOut());
