import type { KeyboardEvent, PointerEvent } from "react";

const STEP = 16;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-STEP, 0],
  ArrowRight: [STEP, 0],
  ArrowUp: [0, -STEP],
  ArrowDown: [0, STEP],
};

/** The props of a handle for the pointer and the arrow keys. `moved` is told the whole way since it began. */
export function dragging(moved: (x: number, y: number) => void) {
  return {
    onPointerDown(start: PointerEvent<HTMLElement>) {
      if (start.button !== 0 || (start.target as Element).closest("button:not([data-handle])")) return;
      const handle: HTMLElement = start.currentTarget;
      const held = new AbortController();
      handle.setPointerCapture(start.pointerId);
      handle.addEventListener(
        "pointermove",
        ({ screenX, screenY }) => moved(screenX - start.screenX, screenY - start.screenY),
        held,
      );
      handle.addEventListener("lostpointercapture", () => held.abort(), held);
    },
    onKeyDown(event: KeyboardEvent) {
      const way = ARROWS[event.key];
      if (!way) return;
      event.preventDefault();
      const pace = event.shiftKey ? 4 : 1;
      moved(way[0] * pace, way[1] * pace);
    },
  };
}

export const between = (least: number, value: number, most: number) => Math.max(least, Math.min(value, most));
