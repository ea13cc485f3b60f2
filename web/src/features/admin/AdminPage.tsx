import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { ShieldCheck } from "lucide-react";
import { Budgets } from "@/features/budgets";
import { Providers } from "@/features/providers";
import { isAdmin, useMe } from "@/features/roster";
import { useTitle } from "@/lib/title";
import { buttonClass, EmptyState, Tabs, TopBar } from "@/ui";
import { AuditLog } from "./audit/AuditLog";
import { Members } from "./Members";
import { Overview } from "./Overview";
import { Queues } from "./Queues";
import { SignUp } from "./SignUp";
import { t } from "./strings";
import { TABS } from "./tabs";

const CONTENTS = {
  overview: Overview,
  members: Members,
  signUp: SignUp,
  providers: Providers,
  budgets: Budgets,
  queues: Queues,
  audit: AuditLog,
} satisfies Record<(typeof TABS)[number], unknown>;

export function AdminPage() {
  const admin = isAdmin(useMe());
  const navigate = useNavigate();
  const asked = useSearch({ strict: false }).tab;
  const tab = TABS.find((each) => each === asked) ?? "overview";
  const Content = CONTENTS[tab];
  useTitle(t("admin"));
  return (
    <>
      <TopBar>
        <h1 className="font-semibold">{t("admin")}</h1>
      </TopBar>
      {admin ? (
        <Tabs
          label={t("admin")}
          value={tab}
          tabs={TABS.map((value) => ({ value, label: t(value) }))}
          onChange={(chosen) => navigate({ to: "/admin", search: { tab: chosen }, replace: true })}
        >
          <div className="mx-auto flex w-full max-w-3xl flex-col gap-8 pb-6 md:pt-4">
            <Content />
          </div>
        </Tabs>
      ) : (
        <EmptyState icon={ShieldCheck} title={t("adminsOnly")} hint={t("adminsOnlyHint")}>
          <Link to="/people" className={buttonClass()}>
            {t("seePeople")}
          </Link>
        </EmptyState>
      )}
    </>
  );
}
