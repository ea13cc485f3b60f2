import { useEffect } from "react";
import { create } from "zustand";
import { tellDesktop } from "./desktop";

const useTab = create(() => ({ page: "", urgent: 0, unread: false }));

useTab.subscribe(({ page, urgent, unread }) => {
  const mark = urgent ? `(${urgent}) ` : unread ? "• " : "";
  document.title = mark + (page ? `${page} · Crewroom` : "Crewroom");
  document
    .querySelector("link[rel=icon]")
    ?.setAttribute("href", mark ? "/favicon-unread.svg" : "/favicon.svg");
  tellDesktop({ type: "badge", urgent, unread });
});

/** Names the page in the browser's tab. */
export const useTitle = (page: string) => useEffect(() => useTab.setState({ page }), [page]);

/** Shows in the browser's tab that something waits. */
export const useTitleBadge = (urgent: number, unread: boolean) =>
  useEffect(() => {
    useTab.setState({ urgent, unread });
    // On an installed app's icon. iOS refuses until notifications are allowed.
    navigator.setAppBadge?.(urgent).catch(() => {});
  }, [urgent, unread]);

export const useWaiting = () =>
  useTab(({ urgent, unread }) => (urgent ? "urgent" : unread ? "unread" : null));
