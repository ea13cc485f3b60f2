import { useNavigate, useSearch } from "@tanstack/react-router";
import { Bots } from "@/features/bots";
import { Budgets } from "@/features/budgets";
import { ComputerAsleep, Engines, NoSandbox } from "@/features/computers";
import { Connections } from "@/features/connections";
import { DesktopSettings } from "@/features/desktop/DesktopSettings";
import { Figures } from "@/features/figure/Figures";
import { NotificationSettings } from "@/features/notifications/NotificationSettings";
import { PhoneSettings } from "@/features/phone/PhoneSettings";
import { Providers } from "@/features/providers";
import { useMe } from "@/features/roster";
import { RoutingSection } from "@/features/routing";
import { Skills } from "@/features/skills";
import { SubagentSettings } from "@/features/subagents";
import { Browsers, HowToConnect, Tokens } from "@/features/tokens";
import { TriageSection } from "@/features/triage";
import { useTitle } from "@/lib/title";
import { Tabs, TopBar } from "@/ui";
import { Appearance, Password, Profile } from "./Account";
import { Export } from "./Export";
import { LinkedAccounts } from "./LinkedAccounts";
import { t } from "./strings";
import { TABS } from "./tabs";
import { Workspace } from "./Workspace";

export function SettingsPage() {
  const { handle } = useMe();
  const navigate = useNavigate();
  const asked = useSearch({ strict: false }).tab;
  const tab = TABS.find((each) => each === asked) ?? "account";
  useTitle(t("settings"));
  return (
    <>
      <TopBar>
        <h1 className="font-semibold">{t("settings")}</h1>
      </TopBar>
      <Tabs
        label={t("settings")}
        value={tab}
        tabs={TABS.map((value) => ({ value, label: t(value) }))}
        onChange={(chosen) => navigate({ to: "/settings", search: { tab: chosen }, replace: true })}
      >
        <div className="mx-auto flex w-full max-w-2xl flex-col gap-9 pb-6 md:pt-4">
          {tab === "account" && (
            <>
              <Profile />
              <Appearance />
              <LinkedAccounts />
              <Password />
            </>
          )}
          {tab === "notifications" && <NotificationSettings />}
          {tab === "desktop" && <DesktopSettings />}
          {tab === "phone" && <PhoneSettings />}
          {tab === "connections" && <Connections />}
          {tab === "bots" && <Bots />}
          {tab === "access" && (
            <>
              <Tokens member={handle} />
              <HowToConnect />
              <Browsers member={handle} />
            </>
          )}
          {tab === "models" && (
            <>
              <Providers />
              <TriageSection />
              <SubagentSettings />
              <div className="flex flex-col gap-3">
                <Engines />
                <ComputerAsleep />
                <NoSandbox />
              </div>
            </>
          )}
          {tab === "skills" && <Skills />}
          {tab === "figures" && <Figures />}
          {tab === "routing" && <RoutingSection />}
          {tab === "budgets" && <Budgets />}
          {tab === "workspace" && <Workspace />}
          {tab === "workspace" && <Export />}
        </div>
      </Tabs>
    </>
  );
}
