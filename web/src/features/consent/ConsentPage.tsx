import { useSearch } from "@tanstack/react-router";
import { type Refusal, useVerb } from "@/api";
import { Doorway } from "@/features/entry";
import { buttonClass, Loading, RefusalNotice } from "@/ui";
import { ConsentForm } from "./ConsentForm";
import { t } from "./strings";

/** Where an app that asks to connect sends its person. */
export function ConsentPage() {
  const { ticket = "" } = useSearch({ from: "/signed-in/consent" });
  const { origin } = location;
  const { data, error, isFetching, refetch } = useVerb("consent_get", { ticket, origin });
  if (data) return <ConsentForm ticket={ticket} consent={data} />;
  return error && !isFetching ? <Failure error={error} onRetry={refetch} /> : <Loading />;
}

function Failure({ error, onRetry }: { error: Refusal; onRetry: () => void }) {
  const { redirect, place, client_id } = error.data as Partial<Record<string, string>>;
  const mayPass = error.temporary || error.reason === "unusable_client_document";
  return (
    <Doorway title={t("failed")} hint={t("failedHint")}>
      <RefusalNotice error={error} onRetry={mayPass ? onRetry : undefined} />
      {client_id && <p className="wrap-anywhere font-mono text-soft text-xs">{client_id}</p>}
      <div className="flex flex-col gap-2">
        <a href="/" className={buttonClass({ size: "lg" })}>
          {t("home")}
        </a>
        {redirect && place && (
          <a
            href={redirect}
            className="wrap-anywhere py-1 touch:py-3 text-center text-sm text-soft underline"
          >
            {t("tellApp", { place })}
          </a>
        )}
      </div>
    </Doorway>
  );
}
