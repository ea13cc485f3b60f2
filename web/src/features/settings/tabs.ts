export const TABS = [
  "account",
  "notifications",
  "desktop",
  "connections",
  "bots",
  "access",
  "models",
  "skills",
  "routing",
  "budgets",
  "workspace",
] as const;
