import { Link } from "@tanstack/react-router";
import { CloudOff, Compass } from "lucide-react";
import { useOffline } from "@/api/connection";
import { explain } from "@/i18n/refusals";
import { Button, buttonClass, EmptyState, Loading } from "@/ui";
import { t } from "./strings";

export const Starting = () => <Loading />;

export function NotFound() {
  return (
    <EmptyState icon={Compass} title={t("notFound")} hint={t("notFoundHint")}>
      <Link to="/" className={buttonClass({ variant: "primary" })}>
        {t("goHome")}
      </Link>
    </EmptyState>
  );
}

export function Crashed({ error }: { error: unknown }) {
  const offline = useOffline();
  return (
    <EmptyState
      icon={CloudOff}
      title={t(offline ? "notKept" : "crashed")}
      hint={offline ? t("notKeptHint") : explain(error)}
    >
      <Button variant="primary" onClick={() => location.reload()}>
        {t("reload")}
      </Button>
    </EmptyState>
  );
}
