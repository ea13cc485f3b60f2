import { useNavigate, useSearch } from "@tanstack/react-router";
import { Bell, CircleCheckBig, CloudOff } from "lucide-react";
import { useEffect, useState } from "react";
import type { Inbox } from "@/api";
import { useOffline } from "@/api/connection";
import { useRevisits } from "@/lib/visits";
import {
  Button,
  EmptyState,
  IconButton,
  Kbd,
  Loading,
  Notice,
  Page,
  RefusalNotice,
  toastRefusal,
} from "@/ui";
import { Item } from "./Item";
import { answer, useInbox } from "./state";
import { t } from "./strings";
import { type Cursor, useCursor } from "./useCursor";
import { useKeys } from "./useKeys";

const TOO_SOON_SHOWN_MS = 2500;

export function NeedsMePage() {
  const { data, isPending, error, refetch } = useInbox();
  const { item } = useSearch({ strict: false });
  const navigate = useNavigate();
  const offline = useOffline();
  const visit = useRevisits();
  const actions = (
    <>
      {!!data?.items.length && (
        <p className="mr-2 flex touch:hidden items-center gap-1 text-faint text-xs">
          <Kbd>J</Kbd>
          <Kbd>K</Kbd>
          {t("keysHint")}
        </p>
      )}
      <IconButton
        icon={Bell}
        label={t("notifications")}
        onClick={() => navigate({ to: "/settings", search: { tab: "notifications" } })}
      />
    </>
  );
  return (
    <Page title={t("title")} actions={actions}>
      {offline && !data ? (
        <EmptyState icon={CloudOff} title={t("offline")} hint={t("offlineHint")} />
      ) : (
        <RefusalNotice error={error} onRetry={refetch} />
      )}
      {isPending && !offline && <Loading />}
      {data && <List key={`${item} ${visit}`} inbox={data} startAt={item} />}
    </Page>
  );
}

function List({ inbox: { items, more }, startAt }: { inbox: Inbox; startAt: string | undefined }) {
  const cursor = useCursor(items, startAt);
  const [early, setEarly] = useState(0);
  const onTooSoon = () => setEarly((count) => count + 1);
  useKeys(cursor, onTooSoon);
  useEffect(() => {
    const timer = early && setTimeout(() => setEarly(0), TOO_SOON_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [early]);
  const [missed] = useState(() => startAt && !items.some(({ id }) => id === startAt));

  return (
    <div className="flex flex-1 flex-col gap-2 touch:max-sm:-mb-3 touch:max-sm:justify-end">
      {missed && items.length > 0 && <Notice>{t("missed")}</Notice>}
      {cursor.rows.map((item) => (
        <Item key={item.id} item={item} cursor={cursor} onTooSoon={onTooSoon} />
      ))}
      {more && <Notice>{t("more")}</Notice>}
      {items.length === 0 ? (
        <EmptyState icon={CircleCheckBig} title={t("clear")} hint={t("clearHint")} />
      ) : (
        <DismissFailures cursor={cursor} />
      )}
      <div role="status" className="pointer-events-none sticky bottom-4 flex h-0 items-end justify-center">
        {early > 0 && <p className="floating px-3 py-1.5 text-sm">{t("tooSoon")}</p>}
      </div>
    </div>
  );
}

/** One bad key or login fails every request, and they need not be put away one by one. */
function DismissFailures({ cursor }: { cursor: Cursor }) {
  const items = cursor.rows.filter(({ kind }) => kind === "failed").map(({ id }) => id);
  if (items.length < 2) return null;
  function dismiss() {
    if (cursor.clicksHeld) return;
    for (const id of items) cursor.answered.add(id);
    answer(items, { verb: "inbox_dismiss", args: { items } }).catch(toastRefusal);
  }
  return (
    <Button size="sm" variant="ghost" className="ml-auto" aria-disabled={cursor.clicksHeld} onClick={dismiss}>
      {t("dismissFailures", { count: items.length })}
    </Button>
  );
}
