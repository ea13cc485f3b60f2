import { Laptop, Server } from "lucide-react";
import { type DesktopState, inDesktop, tellDesktop } from "@/lib/desktop";
import { Button, buttonClass, Loading, Notice, Section, Switch } from "@/ui";
import { Row, Rows } from "@/ui/Rows";
import { Snippet } from "@/ui/Snippet";
import { useDesktop } from "./state";
import { t } from "./strings";

export function DesktopSettings() {
  const app = useDesktop();
  if (!inDesktop)
    return (
      <Section title={t("app")} hint={t("offer")}>
        <Snippet text={`crewroom desktop --url ${location.origin}`} />
      </Section>
    );
  if (!app) return <Loading />;
  return (
    <>
      <Section title={t("app")} hint={t("version", { version: app.version })}>
        {app.newer && <Newer {...app.newer} />}
        <Switch
          label={t("startAtLogin")}
          hint={t("startAtLoginHint")}
          checked={app.start_at_login}
          onChange={(start_at_login) => tellDesktop({ type: "set", start_at_login })}
        />
        <Switch
          label={t("closeToTray")}
          hint={t(app.has_tray ? "closeToTrayHint" : "noTray")}
          checked={app.close_to_tray && app.has_tray}
          disabled={!app.has_tray}
          onChange={(close_to_tray) => tellDesktop({ type: "set", close_to_tray })}
        />
      </Section>
      <Section title={t("server")}>
        <Rows>
          <Row
            lead={app.home ? <Laptop /> : <Server />}
            title={app.home ? t("thisComputer") : location.host}
            detail={app.home ?? t(isSecureContext ? "elsewhere" : "inTheClear")}
          >
            <Button size="sm" onClick={() => tellDesktop({ type: "choose_server" })}>
              {t("changeServer")}
            </Button>
          </Row>
        </Rows>
      </Section>
    </>
  );
}

function Newer({ version, url }: NonNullable<DesktopState["newer"]>) {
  return (
    <div className="flex items-center gap-3 *:first:flex-1">
      <Notice>{t(url ? "released" : "serverIsNewer", { version })}</Notice>
      {url && (
        <a href={url} target="_blank" rel="noreferrer" className={buttonClass({ variant: "primary" })}>
          {t("getIt")}
        </a>
      )}
    </div>
  );
}
