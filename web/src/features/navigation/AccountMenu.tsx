import { useNavigate } from "@tanstack/react-router";
import { ChevronsUpDown, Keyboard, LogOut, Settings } from "lucide-react";
import { useConnection } from "@/api/socket";
import { useMe } from "@/features/roster";
import { LANGUAGES, type Language, language, setLanguage } from "@/i18n";
import { setTheme, THEMES, useTheme } from "@/lib/theme";
import { Avatar, Menu, MenuChoice, MenuItem, MenuSeparator, toastRefusal } from "@/ui";
import { askToSignOut, show } from "./overlays";
import { t } from "./strings";

export function AccountMenu() {
  const me = useMe();
  const navigate = useNavigate();
  const online = useConnection(({ state }) => state !== "lost");
  const trigger = (
    <button
      type="button"
      aria-label={t("account", { name: me.name })}
      className="mx-2 mt-1 mb-2 flex h-10 touch:h-11 shrink-0 items-center gap-2 rounded-lg px-2 text-left hover:bg-hover aria-expanded:bg-active"
    >
      <Avatar member={{ ...me, online }} size={24} presence />
      <span className="flex-1 truncate font-medium text-sm">{me.name}</span>
      <ChevronsUpDown className="size-3.5 text-faint" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuChoice
        label={t("theme")}
        value={useTheme()}
        options={THEMES.map((value) => ({ value, label: t(value) }))}
        onChange={setTheme}
      />
      <MenuSeparator />
      <MenuChoice
        label={t("language")}
        value={language()}
        options={Object.entries(LANGUAGES).map(([value, label]) => ({ value: value as Language, label }))}
        onChange={setLanguage}
      />
      <MenuSeparator />
      <MenuItem icon={Settings} onSelect={() => navigate({ to: "/settings" })}>
        {t("settings")}
      </MenuItem>
      <MenuItem icon={Keyboard} onSelect={() => show("shortcuts")}>
        {t("shortcuts")}
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={() => askToSignOut().catch(toastRefusal)}>
        {t("signOut")}
      </MenuItem>
    </Menu>
  );
}
