import { useNavigate } from "@tanstack/react-router";
import { Bell, BellOff, BellRing, Settings } from "lucide-react";
import { type RoomView, useAction } from "@/api";
import { IconButton, Menu, MenuChoice, MenuItem, MenuSeparator, toastRefusal } from "@/ui";
import { LEVELS, remember, thisDevice, usePush } from "./state";
import { t } from "./strings";

const ICONS = { all: BellRing, mentions: Bell, nothing: BellOff };

export function RoomLevel({ room }: { room: RoomView }) {
  const navigate = useNavigate();
  const settings = usePush().data;
  const saving = useAction("push_room", { onSuccess: remember, onError: toastRefusal });
  const [usual, own] = [settings?.level ?? "mentions", settings?.rooms[room.id]];
  // In a DM every message is for the person, so two of the levels are the same.
  const direct = room.kind === "direct";
  const named = (level: typeof usual) => t(direct && level === "mentions" ? "all" : level);
  const levels = LEVELS.filter((level) => !direct || level !== "mentions" || own === level);
  const label = t("bell", { level: named(own ?? usual) });
  return (
    <Menu trigger={<IconButton icon={ICONS[own ?? usual]} label={label} />}>
      <MenuChoice
        label={t("notifyOf")}
        value={own ?? "default"}
        options={[
          { value: "default" as const, label: t("usual", { level: named(usual) }) },
          ...levels.map((value) => ({ value, label: named(value) })),
        ]}
        onChange={(level) => saving.mutate({ room: room.id, level })}
      />
      <MenuSeparator />
      <MenuItem
        icon={Settings}
        onSelect={() => navigate({ to: "/settings", search: { tab: "notifications" } })}
      >
        {t(thisDevice(settings) ? "settings" : "setUp")}
      </MenuItem>
    </Menu>
  );
}
