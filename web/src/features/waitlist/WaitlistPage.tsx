import { Link, useLocation } from "@tanstack/react-router";
import { useState } from "react";
import { useAction, useVerb } from "@/api";
import { Doorway } from "@/features/entry/Doorway";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { readStored, writeStored } from "@/lib/stored";
import { Button, buttonClass, Field, Input, Loading, RefusalNotice, Textarea } from "@/ui";
import { Snippet } from "@/ui/Snippet";
import { t } from "./strings";
import { askedWorkspace, useWaitlistOffer } from "./WaitlistLink";

const kept = () => `crewroom.waitlist.${askedWorkspace() ?? ""}`;

export function WaitlistPage() {
  const inLink = useLocation({ select: ({ hash }) => hash.trim() });
  const [stored, setStored] = useState(() => readStored<string>(kept()));
  const code = inLink || stored;
  function keep(url: string) {
    const given = new URL(url).hash.slice(1);
    writeStored(kept(), given);
    setStored(given);
  }
  return code ? <Standing code={code} /> : <Asking onAsked={keep} />;
}

const toSignIn = () => (
  <Link to="/sign-in" className="link reach">
    {t("signIn")}
  </Link>
);

function Asking({ onAsked }: { onAsked: (url: string) => void }) {
  const { data, error, refetch } = useWaitlistOffer();
  const { values, field } = useForm({ name: "", email: "", note: "" });
  const asking = useAction("waitlist_join", { onSuccess: ({ url }) => onAsked(url) });
  if (!data && !error) return <Loading />;
  if (!data?.workspace) {
    return (
      <Doorway title={t("closed")} hint={t("closedHint")} footer={toSignIn()}>
        <RefusalNotice error={error} onRetry={refetch} />
      </Doorway>
    );
  }
  return (
    <Doorway title={t("askTitle", { workspace: data.workspace })} hint={t("askHint")} footer={toSignIn()}>
      <form
        onSubmit={submitting(() => asking.mutate({ ...values, workspace: askedWorkspace() }))}
        className="flex flex-col gap-4"
      >
        <Field label={t("name")}>
          <Input required autoFocus maxLength={80} autoComplete="name" {...field("name")} />
        </Field>
        <Field label={t("email")} hint={t("emailHint")}>
          <Input
            required
            type="email"
            maxLength={254}
            autoComplete="email"
            {...VERBATIM}
            {...field("email")}
          />
        </Field>
        <Field label={t("note")}>
          <Textarea maxLength={300} {...field("note")} />
        </Field>
        <RefusalNotice error={asking.error} />
        <Button type="submit" variant="primary" size="lg" busy={asking.isPending}>
          {t("ask")}
        </Button>
      </form>
    </Doorway>
  );
}

function Standing({ code }: { code: string }) {
  // A stranger has no socket, so it is looked up again whenever they come back to the tab.
  const { data, error, refetch, isFetching } = useVerb("waitlist_status", { code }, { staleTime: 0 });
  function startAgain() {
    writeStored(kept(), undefined);
    location.assign(location.pathname + location.search);
  }
  if (error) {
    return (
      <Doorway title={t("notFound")} footer={toSignIn()}>
        <RefusalNotice error={error} onRetry={error.temporary ? refetch : undefined} />
        {!error.temporary && <Button onClick={startAgain}>{t("askAgain")}</Button>}
      </Doorway>
    );
  }
  if (!data) return <Loading />;
  const { state, workspace } = data;
  return (
    <Doorway title={t(state)} hint={t(`${state}Hint`, { workspace })} footer={toSignIn()}>
      {state === "waiting" && (
        <>
          <Snippet text={`${location.origin}/waitlist#${code}`} copyLabel={t("copyLink")} />
          <Button size="lg" busy={isFetching} onClick={() => refetch()}>
            {t("check")}
          </Button>
        </>
      )}
      {state === "admitted" && (
        <Link to="/join" hash={code} className={buttonClass({ variant: "primary", size: "lg" })}>
          {t("join")}
        </Link>
      )}
    </Doorway>
  );
}
