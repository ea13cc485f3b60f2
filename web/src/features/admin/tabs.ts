export const TABS = ["overview", "members", "signUp", "providers", "budgets", "queues", "audit"] as const;
