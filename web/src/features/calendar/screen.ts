import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { create } from "zustand";
import type { CalendarEvent, Input } from "@/api";
import type { CalendarAddress } from "./address";
import type { Draft } from "./draft";
import type { Item } from "./items";
import type { Span } from "./layout";
import { myZone, wallIn } from "./time";

export type Scope = NonNullable<Input<"calendar_update">["scope"]>;

export interface Editing {
  draft: Draft;
  /** None for a new one. */
  event?: CalendarEvent;
  occurrence?: string;
}

export interface ScopeQuestion {
  deleting: boolean;
  scopes: Scope[];
  answer: (scope?: Scope) => void;
}

interface Screen {
  /** Where the event in hand would land. With no item, it is a new one being drawn. */
  held?: { span: Span; item?: Item; byKeys?: boolean };
  /** By key: moves that are shown before the server has them. */
  moves: Record<string, Span>;
  /** The key of the event that takes the focus when it is next drawn. */
  seeking?: string;
  editing?: Editing;
  question?: ScopeQuestion;
}

export const useScreen = create<Screen>(() => ({ moves: {} }));
export const clearScreen = () => useScreen.setState({ moves: {} }, true);
export const hold = (held: Screen["held"]) => useScreen.setState({ held });
export const edit = (editing?: Editing) => useScreen.setState({ editing });

/** Nothing, if the person backs out. */
export const askScope = (scopes: Scope[], deleting = false) =>
  new Promise<Scope | undefined>((answer) =>
    useScreen.setState({ question: { scopes, deleting, answer } }),
  ).finally(() => useScreen.setState({ question: undefined }));

export const useAddress = () => useSearch({ from: "/signed-in/shell/calendar" });

export function useGo() {
  const navigate = useNavigate({ from: "/calendar" });
  return (change: CalendarAddress, replace = false) =>
    navigate({ search: (old) => ({ ...old, ...change }), replace });
}

export const CLOSED = { event: undefined, occurrence: undefined };
export const wallNow = () => wallIn(Date.now(), myZone());

export function useNow() {
  const [now, setNow] = useState(wallNow);
  useEffect(() => {
    const ticking = setInterval(() => setNow(wallNow()), 10_000);
    return () => clearInterval(ticking);
  }, []);
  return now;
}
