import { useState } from "react";

/** Gives what to call when a layer has closed, so that the keyboard goes on from where it opened that. */
export function useReturnFocus(): () => void {
  const [returnFocus] = useState(() => {
    const focused = document.activeElement;
    // A menu's items go with it. Its button gives it its name.
    const button = focused?.closest("[role=menu]")?.getAttribute("aria-labelledby");
    const opener = button ? document.getElementById(button) : focused;
    // The opener may be gone by then, as a message's buttons are.
    const places = [opener, opener?.closest("article"), opener?.closest("aside")];
    return () => {
      for (const place of [...places, document.querySelector("main")])
        if (document.activeElement === document.body && place instanceof HTMLElement)
          place.focus({ preventScroll: place !== opener });
    };
  });
  return returnFocus;
}
