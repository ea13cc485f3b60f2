import { useNavigate, useSearch } from "@tanstack/react-router";
import { Search, SearchX } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import type { Hit } from "@/api";
import { byTitle, roomTitle, useRooms } from "@/features/rooms";
import { useMembers } from "@/features/roster";
import { isComposing } from "@/lib/keys";
import { Button, EmptyState, Input, Loading, Page, RefusalNotice, Select } from "@/ui";
import { Segments } from "@/ui/Choices";
import { Rows } from "@/ui/Rows";
import { HitLink } from "./hits";
import { useHits } from "./state";
import { t } from "./strings";

type Kind = Hit["kind"];
type Address = { q?: string; kind?: string; in?: string; by?: string };

const KINDS: Kind[] = ["message", "task", "memory", "document", "mail"];
const SETTLE_MS = 200;
const OF_EACH_KIND = 3;
const FIRST_PAGE = 30;
const MOST = 200;

/** The arrows lead from the field through the results, and / leads back. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const stops = [
    ...event.currentTarget.querySelectorAll<HTMLElement>("input[type=search], section :is(a, button)"),
  ];
  const at = stops.indexOf(event.target as HTMLElement);
  if (at < 0 || isComposing(event) || event.altKey) return;
  if (event.key === "ArrowDown") stops[at + 1]?.focus();
  else if (event.key === "ArrowUp") stops[at - 1]?.focus();
  else if (event.key === "/" && at > 0) stops[0]?.focus();
  else return;
  event.preventDefault();
}

function useFilter() {
  const navigate = useNavigate();
  return (change: Address) =>
    navigate({ to: "/search", search: (old) => ({ ...old, ...change }), replace: true });
}

const only = (kind?: Kind) => ({ kind, ...(kind !== "message" && { in: undefined, by: undefined }) });

export function SearchPage() {
  const search = useSearch({ strict: false });
  const navigate = useNavigate();
  const filter = useFilter();
  const query = search.q ?? "";
  const kind = search.in || search.by ? "message" : KINDS.find((each) => each === search.kind);
  // What is typed and has not reached the address yet.
  const [typed, setTyped] = useState<string | null>(null);
  if (typed === query) setTyped(null);

  useEffect(() => {
    if (typed === null) return;
    const go = () =>
      navigate({ to: "/search", search: (old) => ({ ...old, q: typed || undefined }), replace: true });
    const timer = setTimeout(go, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [typed, navigate]);

  return (
    <Page title={t("search")}>
      <search onKeyDown={walk} className="flex flex-1 flex-col gap-3">
        <Input
          type="search"
          autoFocus
          maxLength={1000}
          aria-label={t("search")}
          placeholder={t("hint")}
          value={typed ?? query}
          onChange={(event) => setTyped(event.target.value)}
        />
        <div className="flex flex-wrap items-center gap-2">
          <Segments
            label={t("kinds")}
            value={kind ?? "all"}
            options={(["all", ...KINDS] as const).map((value) => ({ value, label: t(value) }))}
            onChange={(chosen) => filter(only(chosen === "all" ? undefined : chosen))}
            className="max-w-full flex-wrap max-sm:*:px-1 max-sm:*:text-xs"
          />
          {kind === "message" && <MessageFilters {...search} />}
        </div>
        {query.trim() ? (
          <Results key={kind} query={query} kind={kind} room={search.in} author={search.by} />
        ) : (
          <EmptyState icon={Search} title={t("start")} hint={t("startHint")} />
        )}
      </search>
    </Page>
  );
}

function MessageFilters(address: Address) {
  const filter = useFilter();
  const rooms = useRooms().toSorted(byTitle);
  const members = useMembers();
  return (
    <div className="grid min-w-64 flex-1 grid-cols-2 gap-2">
      <Select
        aria-label={t("room")}
        value={address.in ?? ""}
        onChange={({ target }) => filter({ kind: "message", in: target.value || undefined })}
      >
        <option value="">{t("anywhere")}</option>
        {rooms.map((room) => (
          <option key={room.id} value={room.id}>
            {roomTitle(room)}
          </option>
        ))}
      </Select>
      <Select
        aria-label={t("author")}
        value={address.by ?? ""}
        onChange={({ target }) => filter({ kind: "message", by: target.value || undefined })}
      >
        <option value="">{t("anyone")}</option>
        {members.map(({ handle, name }) => (
          <option key={handle} value={handle}>
            {name}
          </option>
        ))}
      </Select>
    </div>
  );
}

function Results({ kind, ...wanted }: { query: string; kind?: Kind; room?: string; author?: string }) {
  const filter = useFilter();
  const [limit, setLimit] = useState(kind ? FIRST_PAGE : OF_EACH_KIND);
  const { data, error, refetch } = useHits({ ...wanted, kinds: kind ? [kind] : [], limit });
  if (error) return <RefusalNotice error={error} onRetry={refetch} />;
  if (!data) return <Loading />;
  const { hits, more } = data;
  if (hits.length === 0)
    return (
      <EmptyState icon={SearchX} title={t("none")} hint={t("noneHint")}>
        {kind && <Button onClick={() => filter(only())}>{t("searchAll")}</Button>}
      </EmptyState>
    );
  return (
    <div className="flex flex-col gap-4">
      <p role="status" className={kind ? "-mb-2 text-faint text-sm" : "sr-only"}>
        {t(more.length ? "first" : "found", { count: hits.length })}
      </p>
      {KINDS.filter((each) => hits.some((hit) => hit.kind === each)).map((each) => (
        <section key={each} aria-label={t(each)} className="flex flex-col gap-1.5">
          {!kind && <h2 className="mt-1 font-medium text-faint text-sm">{t(each)}</h2>}
          <Rows>
            {hits
              .filter((hit) => hit.kind === each)
              .map((hit) => (
                <li key={hit.id}>
                  <HitLink hit={hit} query={wanted.query} />
                </li>
              ))}
          </Rows>
          {more.includes(each) && limit < MOST && (
            <Button
              size="sm"
              variant="ghost"
              aria-label={t("moreOf", { kind: t(each) })}
              onClick={() => (kind ? setLimit(MOST) : filter(only(each)))}
              className="self-start"
            >
              {t("more")}
            </Button>
          )}
        </section>
      ))}
    </div>
  );
}
