import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { Check, CircleAlert, CirclePause, CircleStop, Clock, LoaderCircle, Minus } from "lucide-react";
import { call, type Receipt } from "@/api";
import { useOpenPanel } from "@/lib/panels";
import { toastRefusal } from "@/ui";
import { rememberRequest } from "./state";
import { t } from "./strings";

const LOOKS = {
  queued: { icon: Clock, colour: "" },
  working: { icon: LoaderCircle, colour: "font-medium text-accent" },
  waiting: { icon: Clock, colour: "font-medium text-warn" },
  paused: { icon: CirclePause, colour: "font-medium text-warn" },
  answered: { icon: Check, colour: "" },
  passed: { icon: Minus, colour: "" },
  failed: { icon: CircleAlert, colour: "font-medium text-danger" },
  cancelled: { icon: CircleStop, colour: "" },
};
export const PART = "reach inline-flex min-h-6 items-center gap-1 rounded px-1 align-middle";
export const ACTION = `${PART} font-medium hover:bg-active disabled:opacity-45`;

export function State({ state, children }: { state: Receipt["state"]; children: string }) {
  const { icon: Icon, colour } = LOOKS[state];
  return (
    <span className={clsx("inline-flex items-center gap-1 text-left", colour)}>
      <Icon className={clsx("size-3.5", state === "working" && "animate-spin")} />
      {children}
    </span>
  );
}

/** Opens a receipt's steps, or its agent when that is where the answer lies. */
export function useOpenReceipt() {
  const openPanel = useOpenPanel();
  return ({ agent, turn, code }: Receipt) =>
    openPanel(turn && code !== "agent_paused" ? { turn } : { member: agent });
}

interface ActionProps {
  verb: "request_continue" | "request_retry" | "request_stop";
  request: string;
  /** By default, the whole request. */
  agents?: string[];
  label?: string;
}

export function Action({ verb, request, agents, label }: ActionProps) {
  const acting = useMutation({
    mutationFn: async () => {
      for (const agent of agents ?? [undefined]) rememberRequest(await call(verb, { request, agent }));
    },
    onError: toastRefusal,
  });
  return (
    <button
      type="button"
      disabled={acting.isPending}
      onClick={() => acting.mutate()}
      className={clsx(ACTION, verb === "request_stop" ? "text-soft" : "text-accent")}
    >
      {label ?? t(verb)}
    </button>
  );
}

export const SettingsLink = ({ tab }: { tab: "models" | "budgets" }) => (
  <Link to="/settings" search={{ tab }} className={clsx(ACTION, "text-accent")}>
    {t("openSettings")}
  </Link>
);
