import { create } from "zustand";
import type { DesktopState } from "@/lib/desktop";

/** What the desktop app last said of itself. */
export const useDesktop = create<DesktopState | null>(() => null);
