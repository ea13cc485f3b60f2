import { useVerb } from "@/api";
import { RefusalNotice, Spinner } from "@/ui";
import { Patch } from "./Difference";
import { t } from "./linkStrings";

/** A conflict at a glance, for Needs me. */
export function RefusedChange({ conflict }: { conflict: string }) {
  const { data, error, refetch } = useVerb("document_conflict", { conflict });
  if (!data) return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Spinner />;
  return (
    <>
      <Patch label={t("refused")} patch={data.refused_diff} rows={12} />
      <p className="text-sm text-soft">{t(data.merged === null ? "overlaps" : "fits")}</p>
    </>
  );
}
