import { skipToken, useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { LogIn, UserPlus } from "lucide-react";
import { useState } from "react";
import { type Arrival, call, type Entrance, useAction } from "@/api";
import { NameAndHandle } from "@/features/profile";
import { submitting, useForm } from "@/lib/form";
import { Button, buttonClass, Loading, Notice, RefusalNotice } from "@/ui";
import { Row, Rows } from "@/ui/Rows";
import { destination, deviceName, goInside } from "./arrival";
import { Doorway } from "./Doorway";
import { t } from "./strings";
import { forget, type Trip, tripOf } from "./trips";

function goOn(trip: Trip) {
  forget(trip);
  goInside(destination(trip.linking ? trip.from : (trip.next ?? null), location.origin));
}

/** The query that the page was loaded with. The router rewrites values that look like numbers, as a code may. */
const asSent = () =>
  new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href).searchParams;

function whyNoCode(answer: URLSearchParams, trip?: Trip) {
  const error = answer.get("error");
  if (!trip || !error) return t("stale");
  const said = answer.get("error_description") || error;
  return t(error === "access_denied" ? "declined" : "providerSaid", { provider: trip.label, said });
}

/** Does all that the provider's answer can do unasked, and returns what is left to choose. */
async function handIn(provider: string, code: string, trip: Trip) {
  // A code works once, so a reload must not send it again.
  history.replaceState(history.state, "", `?state=${trip.state}`);
  const proof = { provider, code, state: trip.state, attempt: trip.attempt };
  if (trip.linking) {
    await call("identity_link", proof);
  } else {
    const arrival = await call("session_finish", { ...proof, invitation: trip.invitation });
    const [only, ...others] = arrival.entrances;
    if (!only || only.joins || others.length) return { arrival, trip };
    await call("session_enter", {
      ticket: arrival.ticket,
      workspace: only.workspace.id,
      device: deviceName(),
    });
  }
  goOn(trip);
  return null;
}

/** Where a provider sends the browser back to. */
export function ReturnPage() {
  const { provider } = useParams({ from: "/sign-in/$provider" });
  const [answer] = useState(asSent);
  const [trip] = useState(() => tripOf(answer));
  const code = answer.get("code");
  const { data, error } = useQuery({
    queryKey: ["return"],
    queryFn: trip && code ? () => handIn(provider, code, trip) : skipToken,
    retry: false,
    retryOnMount: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  if (data) return <Entrances {...data} />;
  if (trip && code && !error) return <Loading />;
  return (
    <Doorway title={t(trip?.linking ? "notLinked" : "notSignedIn")}>
      {error ? <RefusalNotice error={error} /> : <Notice tone="danger">{whyNoCode(answer, trip)}</Notice>}
      <a href={trip?.from ?? "/sign-in"} className={buttonClass({ variant: "primary", size: "lg" })}>
        {t(trip?.linking ? "backToSettings" : trip?.invitation ? "backToInvitation" : "backToSignIn")}
      </a>
    </Doorway>
  );
}

function Entrances({ arrival, trip }: { arrival: Arrival; trip: Trip }) {
  const { ticket, account, entrances } = arrival;
  const [joining, setJoining] = useState(entrances.length === 1 ? entrances[0] : undefined);
  const entering = useAction("session_enter", { onSuccess: () => goOn(trip) });
  const busy = entering.isPending || entering.isSuccess;
  const enter = ({ workspace }: Entrance, naming?: Naming) =>
    busy || entering.mutate({ ...naming, ticket, workspace: workspace.id, device: deviceName() });
  return (
    <Doorway
      title={joining ? t("joinTitle", { workspace: joining.workspace.name }) : t("chooseWorkspace")}
      hint={t(joining ? "joinAs" : "confirmedAs", { provider: trip.label, account })}
      footer={
        <a href={trip.from} className="link reach">
          {t("startAgain")}
        </a>
      }
    >
      {joining ? (
        <NamingForm
          initial={{ name: arrival.name, handle: joining.handle }}
          busy={busy}
          error={entering.error}
          onSubmit={(naming) => enter(joining, naming)}
        />
      ) : (
        <>
          <Rows>
            {entrances.map((entrance) => (
              <Row
                key={entrance.workspace.id}
                lead={entrance.joins ? <UserPlus /> : <LogIn />}
                title={entrance.workspace.name}
                detail={entrance.joins ? t("notYetMember") : `@${entrance.handle}`}
                onOpen={() => (entrance.joins ? setJoining(entrance) : enter(entrance))}
              />
            ))}
          </Rows>
          <RefusalNotice error={entering.error} />
        </>
      )}
    </Doorway>
  );
}

interface Naming {
  name: string;
  handle: string;
}

interface NamingFormProps {
  initial: Naming;
  busy: boolean;
  error: unknown;
  onSubmit: (naming: Naming) => void;
}

function NamingForm({ initial, busy, error, onSubmit }: NamingFormProps) {
  const { values, set } = useForm(initial);
  return (
    <form onSubmit={submitting(() => onSubmit(values))} className="flex flex-col gap-4">
      <NameAndHandle kind="person" value={values} onChange={set} />
      <RefusalNotice error={error} />
      <Button type="submit" variant="primary" size="lg" busy={busy}>
        {t("join")}
      </Button>
    </form>
  );
}
