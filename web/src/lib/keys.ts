import type { KeyboardEvent as ReactKeyboardEvent } from "react";

/** Whether the key belongs to an input method. Safari ends composing first, and says so only by key code. */
export function isComposing(event: KeyboardEvent | ReactKeyboardEvent): boolean {
  const native = "nativeEvent" in event ? event.nativeEvent : event;
  return native.isComposing || native.keyCode === 229;
}

export const shortcut = (key: string) =>
  /Mac|iPhone|iPad/.test(navigator.userAgent) ? `⌘${key}` : `Ctrl ${key}`;

export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;
