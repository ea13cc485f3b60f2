import { create } from "zustand";
import { myKey } from "@/features/roster";
import { readStored, writeStored } from "@/lib/stored";
import type { Spot } from "./patch";

const MOST_KEPT = 200;
const STORED = "lineComments";

interface Draft extends Spot {
  delivery: string;
  text: string;
}

/** Line comments that are begun and not yet added. They outlive scrolling, other views and a reload. */
export const useDrafts = create<Draft[]>(() => readStored(myKey(STORED)) ?? []);
useDrafts.subscribe((drafts) => {
  const begun = drafts.filter(({ text }) => text.trim());
  writeStored(myKey(STORED), begun.length > 0 ? begun : undefined);
});

export const isAt = (delivery: string, spot: Spot) => (draft: Draft) =>
  draft.delivery === delivery &&
  draft.path === spot.path &&
  draft.side === spot.side &&
  draft.line === spot.line;

/** With no text, it is discarded. */
export function setDraft(delivery: string, spot: Spot, text?: string) {
  useDrafts.setState((all) => {
    const index = all.findIndex(isAt(delivery, spot));
    if (text === undefined) return all.filter((_, place) => place !== index);
    const draft = { ...spot, delivery, text };
    return index < 0 ? [...all.slice(-MOST_KEPT), draft] : all.with(index, draft);
  }, true);
}

export const useUnaddedCount = (delivery: string) =>
  useDrafts((all) => all.filter((draft) => draft.delivery === delivery && draft.text.trim()).length);
