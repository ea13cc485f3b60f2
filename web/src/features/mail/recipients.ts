const NAME_AND_ADDRESS = /(?:"[^"]*"|[^,;，；<>@"])*<([^<>]*)>/g;

/** Takes addresses as they are typed or pasted from a mail client, names and all. The server judges each. */
export const addressesIn = (typed: string) =>
  typed
    .replace(/[^\s<>",;]+@[^\s<>",;]+(?=\s*<)/g, "")
    .replace(NAME_AND_ADDRESS, " $1 ")
    .split(/[\s,;，；]+/)
    .filter(Boolean);
