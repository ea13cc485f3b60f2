import { lazy } from "react";

export const InboxDraft = lazy(async () => ({ default: (await import("./InboxDraft")).InboxDraft }));
export const EditDraft = lazy(async () => ({ default: (await import("./InboxDraft")).EditDraft }));
