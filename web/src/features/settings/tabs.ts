export const TABS = [
  "account",
  "notifications",
  "phone",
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
