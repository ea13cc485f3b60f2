import { useMutation } from "@tanstack/react-query";
import { Download, Link2, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { call, type Output, refresh, upload, useAction, useVerb } from "@/api";
import { myHandle, session } from "@/features/roster";
import { formatDateTime } from "@/i18n/format";
import { download } from "@/lib/download";
import { Button, ConfirmDialog, Dialog, Notice, RefusalNotice, Section, Switch } from "@/ui";
import { Segments } from "@/ui/Choices";
import { Snippet } from "@/ui/Snippet";
import { myZone } from "./time";
import { skippedInWords, t } from "./transferStrings";

export function TransferDialog({ onClose }: { onClose: () => void }) {
  const [whose, setWhose] = useState<"mine" | "all">("mine");
  const exporting = useAction("calendar_export", {
    onSuccess: ({ text }, { member }) =>
      download(`${member ?? session().workspace.slug}.ics`, text, "text/calendar"),
  });
  return (
    <Dialog wide title={t("title")} onClose={onClose}>
      <Importing />
      <hr />
      <Section title={t("elsewhere")} hint={t("elsewhereHint")}>
        <div className="flex flex-wrap items-center justify-between gap-2">
          <Segments
            label={t("whose")}
            value={whose}
            options={(["mine", "all"] as const).map((value) => ({ value, label: t(value) }))}
            onChange={setWhose}
          />
          <Button
            icon={Download}
            busy={exporting.isPending}
            onClick={() => exporting.mutate(whose === "mine" ? { member: myHandle() } : {})}
          >
            {t("download")}
          </Button>
        </div>
        <RefusalNotice error={exporting.error} />
        <Feed mine={whose === "mine"} />
      </Section>
    </Dialog>
  );
}

function Importing() {
  const picker = useRef<HTMLInputElement>(null);
  const [hidden, setHidden] = useState(true);
  const importing = useMutation({
    mutationFn: async (file: File) =>
      call("calendar_import", { file: (await upload(file)).id, timezone: myZone(), private: hidden }),
    onSuccess: () => refresh("calendar_list"),
  });
  return (
    <Section
      title={t("import")}
      hint={t("importHint")}
      actions={
        <Button icon={Upload} busy={importing.isPending} onClick={() => picker.current?.click()}>
          {t("chooseFile")}
        </Button>
      }
    >
      <input
        ref={picker}
        hidden
        type="file"
        accept=".ics,text/calendar"
        onChange={({ target }) => {
          if (target.files?.[0]) importing.mutate(target.files[0]);
          target.value = "";
        }}
      />
      <Switch label={t("keepPrivate")} hint={t("keepPrivateHint")} checked={hidden} onChange={setHidden} />
      {importing.isPending && (
        <p role="status" className="text-sm text-soft">
          {t("importing")}
        </p>
      )}
      <RefusalNotice error={importing.error} />
      {importing.data && <Summary {...importing.data} />}
    </Section>
  );
}

function Summary({ created, updated, unchanged, skipped, skipped_count }: Output<"calendar_import">) {
  return (
    <Notice tone={skipped_count ? "warn" : "ok"}>
      <p className="font-medium">{t("summary", { created, updated, unchanged, skipped: skipped_count })}</p>
      <ul>
        {skipped.map(({ title, code, reason }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
          <li key={index} className="mt-1">
            {t("skipped", { title: title || t("untitled"), why: skippedInWords(code, reason) })}
          </li>
        ))}
      </ul>
      {skipped_count > skipped.length && <p>{t("moreSkipped", { count: skipped_count - skipped.length })}</p>}
    </Notice>
  );
}

function Feed({ mine }: { mine: boolean }) {
  const { data, error, refetch } = useVerb("calendar_feeds", {}, { staleTime: 0 });
  const subscribing = useAction("calendar_subscribe", { onSuccess: () => refresh("calendar_feeds") });
  const [revoking, setRevoking] = useState(false);
  const feed = data?.feeds.find((each) => each.mine === mine);
  if (!data) return <RefusalNotice error={error} onRetry={refetch} />;
  return (
    <>
      {feed && <Snippet text={feed.url} copyLabel={t("copyLink")} />}
      <div className="flex items-center justify-between gap-3">
        <p className="text-faint text-sm">
          {t(feed ? "feedWarning" : "feedHint")}{" "}
          {feed &&
            (feed.fetched_at ? t("fetched", { when: formatDateTime(feed.fetched_at) }) : t("neverFetched"))}
        </p>
        {feed ? (
          <Button onClick={() => setRevoking(true)}>{t("revokeLink")}</Button>
        ) : (
          <Button icon={Link2} busy={subscribing.isPending} onClick={() => subscribing.mutate({ mine })}>
            {t("makeLink")}
          </Button>
        )}
      </div>
      <RefusalNotice error={subscribing.error} />
      {revoking && feed && (
        <ConfirmDialog
          danger
          title={t("revokeTitle")}
          description={t("revokeHint")}
          action={t("revoke")}
          onConfirm={() =>
            call("calendar_unsubscribe", { feed: feed.id }).then(() => void refresh("calendar_feeds"))
          }
          onClose={() => setRevoking(false)}
        />
      )}
    </>
  );
}
