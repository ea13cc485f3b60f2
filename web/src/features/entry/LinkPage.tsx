import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "@tanstack/react-router";
import { call, type LinkPreview, Refusal } from "@/api";
import { buttonClass, Loading, RefusalNotice } from "@/ui";
import { Snippet } from "@/ui/Snippet";
import { deviceName, goInside } from "./arrival";
import { Doorway } from "./Doorway";
import { JoinForm, SetUpForm } from "./forms";
import { ScanForm } from "./ScanForm";
import { t } from "./strings";

/** Does all that a link can do unasked, and returns what is left to show. */
async function follow(code: string): Promise<LinkPreview | "inside" | "dead"> {
  try {
    const link = await call("session_preview", { code });
    if (link.kind !== "sign_in") return link;
    await call("session_redeem", { code, device: deviceName() });
  } catch (error) {
    if (!(error instanceof Refusal && ["dead_link", "bad_input"].includes(error.reason))) throw error;
    if (!(await call("session_get", {}).catch(() => false))) return "dead";
  }
  goInside();
  return "inside";
}

/** Where a set-up link, a sign-in link, a code for a phone or an invitation leads. */
export function LinkPage() {
  const code = useLocation({ select: ({ hash }) => hash.trim() });
  const { data: link, error, refetch } = useQuery({ queryKey: ["link", code], queryFn: () => follow(code) });
  if (error) {
    return (
      <Doorway title={t("notOpened")}>
        <RefusalNotice error={error} onRetry={refetch} />
      </Doorway>
    );
  }
  if (!link || link === "inside") return <Loading />;
  if (link === "dead") return <DeadLink code={code} />;
  if (link.kind === "phone") return <ScanForm code={code} link={link} />;
  return link.kind === "setup" ? <SetUpForm code={code} /> : <JoinForm code={code} link={link} />;
}

function DeadLink({ code }: { code: string }) {
  const invitation = location.pathname.startsWith("/join");
  const why = invitation ? "deadInvitation" : code.startsWith("phone_") ? "deadPhone" : "deadSignIn";
  return (
    <Doorway title={t("dead")} hint={t(why)}>
      {why === "deadSignIn" && <Snippet text="crewroom admin link" />}
      <Link to="/sign-in" className={buttonClass({ variant: "primary", size: "lg" })}>
        {t("toSignIn")}
      </Link>
    </Doorway>
  );
}
