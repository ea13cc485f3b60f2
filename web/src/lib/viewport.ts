// Follows a phone's on-screen keyboard. `data-keyboard` on the page says that it is up.
import { isTouchScreen } from "./keys";

// A browser's own bars come and go by less than this.
const LOWEST_KEYBOARD_PX = 150;
// By width, which changes when the phone is turned.
const tallest = new Map([[innerWidth, innerHeight]]);

function follow(view: VisualViewport) {
  const { documentElement: page, activeElement } = document;
  const whole = Math.max(tallest.get(page.clientWidth) ?? 0, page.clientHeight);
  tallest.set(page.clientWidth, whole);
  const typing = !!activeElement?.matches("input, textarea");
  const up = typing && view.height * view.scale < whole - LOWEST_KEYBOARD_PX;
  page.toggleAttribute("data-keyboard", up);
  // Safari keeps the page at its height, and pushes its top out of sight.
  const covered = up && view.scale === 1 && view.height < page.clientHeight - 1;
  page.style.setProperty("--visible-height", covered ? `${view.height}px` : null);
  if (covered) scrollTo(0, 0);
}

if (isTouchScreen())
  for (const type of ["resize", "scroll"])
    visualViewport?.addEventListener(type, ({ target }) => follow(target as VisualViewport));
