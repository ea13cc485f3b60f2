import { useLayoutEffect, useRef } from "react";

const NEAR_THE_END = 40;
const TAKING_OVER = ["wheel", "touchmove", "pointerdown", "keydown"];

/** Holds `target` at the top while frames find their heights, until the reader scrolls. At the end, it follows. */
export function useScrolling(target: string | undefined) {
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const holds = useRef<"target" | "end" | null>("target");

  useLayoutEffect(() => {
    const [outer, inner] = [scroller.current, content.current];
    if (!outer || !inner) return;
    const isAtEnd = () => outer.scrollHeight - outer.scrollTop - outer.clientHeight < NEAR_THE_END;
    let placedAt = outer.scrollTop;
    const watcher = new ResizeObserver(() => {
      const entry = document.getElementById(target ?? "");
      // The first entry leaves what is above it in sight.
      const top = entry?.previousElementSibling?.id ? entry.offsetTop - 12 : 0;
      if (holds.current === "target") outer.scrollTop = top;
      if (holds.current === "end") outer.scrollTop = outer.scrollHeight;
      placedAt = outer.scrollTop;
    });
    watcher.observe(inner);
    const listening = new AbortController();
    const { signal } = listening;
    for (const type of TAKING_OVER) {
      outer.addEventListener(type, () => (holds.current = null), { signal, passive: true });
    }
    outer.addEventListener(
      "scroll",
      () => {
        if (outer.scrollTop !== placedAt) holds.current = isAtEnd() ? "end" : null;
      },
      { signal },
    );
    return () => {
      watcher.disconnect();
      listening.abort();
    };
  }, [target]);

  function toEnd() {
    holds.current = "end";
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  return { scroller, content, toEnd };
}
