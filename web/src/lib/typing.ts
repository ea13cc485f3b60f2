const typedIn = new Set<HTMLInputElement | HTMLTextAreaElement>();

addEventListener(
  "input",
  ({ target }) => {
    for (const field of typedIn) if (!field.isConnected) typedIn.delete(field);
    if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) typedIn.add(target);
  },
  { capture: true },
);

/** Whether a reload would lose what someone has typed. A field that stores its own says `data-stored`. */
export const wouldLoseTyping = () =>
  [...typedIn].some((field) => field.isConnected && field.value !== "" && !("stored" in field.dataset));
