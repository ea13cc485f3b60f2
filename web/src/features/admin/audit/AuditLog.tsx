import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { type AuditEntry, call, type Input as VerbInput } from "@/api";
import { useMembers } from "@/features/roster";
import { formatDateTime } from "@/i18n/format";
import { download } from "@/lib/download";
import { useForm } from "@/lib/form";
import { Badge, Button, Field, Input, Loading, RefusalNotice, Section, Select, toastRefusal } from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { t } from "./strings";
import { detailsInWords, entryInWords } from "./words";

const AREAS = [
  "sign_in",
  "tokens",
  "members",
  "providers",
  "budgets",
  "computers",
  "agents",
  "approvals",
  "workspace",
  "operator",
] as const;

type Filter = VerbInput<"audit_export">;

/** The start of a day on the reader's clock, or of one that many days later. */
function startOf(day: string, later = 0) {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + later);
  return start.toJSON();
}

async function saveAsCsv(filter: Filter) {
  let page = await call("audit_export", filter);
  // Without the mark, Excel misreads names that are not in English.
  let text = `\uFEFF${page.csv}`;
  while (page.next) {
    page = await call("audit_export", { ...filter, before: page.next });
    text += page.csv;
  }
  download("audit-log.csv", text, "text/csv");
}

export function AuditLog() {
  const members = useMembers();
  const navigate = useNavigate();
  const show = useSearch({ strict: false }).show ?? "";
  const { values, field } = useForm({ member: "", from: "", to: "" });
  const filter: Filter = {
    area: AREAS.find((area) => area === show),
    failed: show === "failed",
    member: values.member || null,
    since: startOf(values.from),
    until: startOf(values.to, 1),
  };
  const log = useInfiniteQuery({
    queryKey: ["audit_list", filter],
    queryFn: ({ pageParam }) => call("audit_list", { ...filter, before: pageParam }),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
  });
  const exporting = useMutation({ mutationFn: saveAsCsv, onError: toastRefusal });
  const entries = log.data?.pages.flatMap((page) => page.entries);
  return (
    <Section
      title={t("log")}
      hint={t("logHint")}
      actions={
        <Button size="sm" icon={Download} busy={exporting.isPending} onClick={() => exporting.mutate(filter)}>
          {t("export")}
        </Button>
      }
    >
      <div className="grid grid-cols-2 gap-2 md:grid-cols-4">
        <Field label={t("show")}>
          <Select
            value={show}
            onChange={({ target }) =>
              navigate({
                to: "/admin",
                search: { tab: "audit", show: target.value || undefined },
                replace: true,
              })
            }
          >
            <option value="">{t("everything")}</option>
            <option value="failed">{t("onlyFailed")}</option>
            {AREAS.map((area) => (
              <option key={area} value={area}>
                {t(`area_${area}`)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t("member")}>
          <Select {...field("member")}>
            <option value="">{t("anyone")}</option>
            {members.map(({ handle, name }) => (
              <option key={handle} value={handle}>
                {name} (@{handle})
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t("from")}>
          <Input type="date" max="9999-12-30" {...field("from")} />
        </Field>
        <Field label={t("to")}>
          <Input type="date" max="9999-12-30" {...field("to")} />
        </Field>
      </div>
      <RefusalNotice error={log.error} onRetry={log.refetch} />
      {log.isPending && <Loading />}
      {entries?.length === 0 && <NoRows>{t("nothingMatches")}</NoRows>}
      <Rows>
        {entries?.map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
      </Rows>
      {log.hasNextPage && (
        <Button busy={log.isFetchingNextPage} onClick={() => log.fetchNextPage()} className="self-center">
          {t("older")}
        </Button>
      )}
    </Section>
  );
}

function Entry({ entry }: { entry: AuditEntry }) {
  const { at, credential, address, refusal } = entry;
  return (
    <Row
      title={<span className="wrap-anywhere whitespace-normal">{entryInWords(entry)}</span>}
      badges={refusal && <Badge tone="danger">{t("failed")}</Badge>}
      detail={
        <>
          <p className="text-soft">{detailsInWords(entry)}</p>
          <time dateTime={at} title={at}>
            {formatDateTime(at)}
          </time>
          {credential !== "none" && ` · ${t(`by_${credential}`)}`}
          {address && ` · ${address}`}
        </>
      }
    />
  );
}
