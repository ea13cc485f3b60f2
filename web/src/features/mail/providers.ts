const provider = (name: string, domains: string[], host: string, smtp_host: string, smtp_port = 465) => ({
  name,
  domains,
  servers: {
    host,
    port: "993",
    security: "tls",
    smtp_host,
    smtp_port: String(smtp_port),
    smtp_security: smtp_port === 465 ? "tls" : "starttls",
  } as const,
});

// Outlook.com is not here: it takes no password over IMAP.
export const PROVIDERS = [
  provider("Gmail", ["gmail.com", "googlemail.com"], "imap.gmail.com", "smtp.gmail.com"),
  provider("iCloud", ["icloud.com", "me.com", "mac.com"], "imap.mail.me.com", "smtp.mail.me.com", 587),
  provider("Fastmail", ["fastmail.com", "fastmail.fm"], "imap.fastmail.com", "smtp.fastmail.com"),
  provider("Yahoo", ["yahoo.com", "ymail.com"], "imap.mail.yahoo.com", "smtp.mail.yahoo.com"),
  provider("QQ", ["qq.com", "foxmail.com"], "imap.qq.com", "smtp.qq.com"),
  provider("163", ["163.com"], "imap.163.com", "smtp.163.com"),
];

export const providerOf = (address: string) =>
  PROVIDERS.find(({ domains }) => domains.includes(address.trim().toLowerCase().split("@")[1] ?? ""));
