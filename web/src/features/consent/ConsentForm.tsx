import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Consent, useAction } from "@/api";
import {
  DEFAULT_PERMISSIONS,
  PermissionControls,
  type Permissions,
} from "@/features/connections/PermissionControls";
import { Doorway } from "@/features/entry";
import { SignOut } from "@/features/navigation/SignOut";
import { endSession, useSession } from "@/features/roster";
import { holdsWriting } from "@/lib/belongings";
import { Avatar, Button, Notice, RefusalNotice, toastRefusal } from "@/ui";
import { t } from "./strings";

export function ConsentForm({ ticket, consent }: { ticket: string; consent: Consent }) {
  const { name, place, connection } = consent;
  const { workspace } = useSession();
  const [permissions, setPermissions] = useState<Permissions>(connection ?? DEFAULT_PERMISSIONS);
  const deciding = useAction("consent_decide", { onSuccess: ({ redirect }) => location.replace(redirect) });
  const chosen = deciding.variables?.decision;

  // A browser stays on this page when the address opens an app.
  if (deciding.data) {
    return (
      <Doorway title={t(chosen === "allow" ? "allowed" : "denied", { name })} hint={t("leaving")}>
        <a href={deciding.data.redirect} className="wrap-anywhere text-sm text-soft underline">
          {t("goOn", { place })}
        </a>
      </Doorway>
    );
  }
  const { may_approve, private_memory } = permissions;
  return (
    <Doorway title={t("title", { name })} footer={t("revoke")}>
      <Facts consent={consent} />
      <section className="text-sm">
        <h2 className="wrap-anywhere font-medium">{t("may", { workspace: workspace.name })}</h2>
        <ul className="my-1.5 flex flex-col gap-1 text-soft">
          {(["mayRead", "mayWrite", "mayAsk"] as const).map((each) => (
            <li key={each} className="flex gap-2">
              <Check className="mt-0.5" />
              {t(each)}
            </li>
          ))}
        </ul>
        <p className="text-faint text-xs">{t("never")}</p>
      </section>
      <PermissionControls value={permissions} onChange={(value) => setPermissions(value)} />
      <Notice tone={consent.host && consent.destination === "site" ? "neutral" : "warn"}>
        {t(consent.destination, { place })}
        {connection && <p className="mt-1">{t("already")}</p>}
      </Notice>
      <RefusalNotice error={deciding.error} />
      <div className="grid grid-cols-2 gap-2">
        {(["deny", "allow"] as const).map((decision) => (
          <Button
            key={decision}
            size="lg"
            variant={decision === "allow" ? "primary" : "secondary"}
            disabled={deciding.isPending}
            busy={deciding.isPending && chosen === decision}
            onClick={() =>
              deciding.mutate({ ticket, origin: location.origin, decision, may_approve, private_memory })
            }
          >
            {t(decision)}
          </Button>
        ))}
      </div>
    </Doorway>
  );
}

/** Signed out, this page leads to the sign-in form, and that leads back. */
const switchAccount = () => endSession().then(() => location.reload());

function Facts({ consent: { host, place } }: { consent: Consent }) {
  const { me } = useSession();
  const [asking, setAsking] = useState(false);
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-2 rounded-lg border bg-sunken px-3 py-2.5 text-sm">
      <Fact label={t("from")}>{host ? <span className="font-medium">{host}</span> : t("selfDeclared")}</Fact>
      <Fact label={t("sendsTo")}>
        <span className="font-medium">{place}</span>
      </Fact>
      <Fact label={t("account")}>
        <Avatar member={me} size={18} />
        <span className="min-w-0 flex-1">
          {me.name} <span className="inline-block text-soft">@{me.handle}</span>
        </span>
        <button
          type="button"
          className="reach shrink-0 text-soft underline"
          onClick={() => (holdsWriting() ? setAsking(true) : switchAccount().catch(toastRefusal))}
        >
          {t("switchAccount")}
        </button>
        {asking && <SignOut onConfirm={switchAccount} onClose={() => setAsking(false)} />}
      </Fact>
    </dl>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <dt className="text-soft">{label}</dt>
      <dd className="wrap-anywhere flex items-center gap-1.5">{children}</dd>
    </>
  );
}
