import { useNavigate, useSearch } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useVerb } from "@/api";
import { useMe } from "@/features/roster";
import { useIntent } from "@/lib/intents";
import { Button, Loading, Page, RefusalNotice } from "@/ui";
import { NoRows } from "@/ui/Rows";
import { ComputerCard } from "./ComputerCard";
import { PairDialog } from "./PairDialog";
import { t } from "./pageStrings";

export function ComputersPage() {
  const navigate = useNavigate();
  const { code } = useSearch({ strict: false });
  const [adding, setAdding] = useState(false);
  useIntent("pair", () => setAdding(true));
  const { data, error, isPending, refetch } = useVerb("computer_list", {});
  const { handle } = useMe();
  const all = data?.computers ?? [];
  // One that was just paired must be in sight, however many agents the others list.
  const mine = all.filter(({ owner }) => owner === handle).reverse();
  const computers = [...mine, ...all.filter(({ owner }) => owner !== handle)];
  function close() {
    setAdding(false);
    if (code) navigate({ to: "/computers", replace: true });
  }
  return (
    <Page
      title={t("computers")}
      actions={
        <Button size="sm" variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          {t("add")}
        </Button>
      }
    >
      <RefusalNotice error={error} onRetry={refetch} />
      {isPending && <Loading />}
      {computers.map((computer) => (
        <ComputerCard key={computer.id} computer={computer} />
      ))}
      {data && computers.length === 0 && <NoRows>{t(data.pod_limit ? "onlyPods" : "onlyBuiltIn")}</NoRows>}
      {computers.length === 1 && !computers[0]?.owner && <NoRows>{t("onlyBuiltIn")}</NoRows>}
      {(adding || code) && <PairDialog linked={code} onClose={close} />}
    </Page>
  );
}
