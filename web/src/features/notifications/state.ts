import { onEvent, onReconnect, type PushSettings, patch, refresh, useVerb } from "@/api";

onEvent("push.changed", () => refresh("push_get"));
onReconnect(() => refresh("push_get"));

export const LEVELS = ["all", "mentions", "nothing"] as const;

export const usePush = () => useVerb("push_get", {});
export const remember = (settings: PushSettings) => patch("push_get", () => settings);
export const thisDevice = (settings?: PushSettings) => settings?.devices.find(({ current }) => current);
