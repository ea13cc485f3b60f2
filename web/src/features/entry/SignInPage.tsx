import { ScanLine } from "lucide-react";
import { useEffect, useState } from "react";
import { call, useAction } from "@/api";
import { WaitlistLink } from "@/features/waitlist/WaitlistLink";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { askPhone, inPhoneApp } from "@/lib/phone";
import { Button, Field, Input, RefusalNotice } from "@/ui";
import { Prose } from "@/ui/Prose";
import { destination, deviceName, goInside } from "./arrival";
import { Doorway } from "./Doorway";
import { ProviderButtons } from "./ProviderButtons";
import { t } from "./strings";

const goTo = (next: string | null) => goInside(destination(next, location.origin));

/** Someone with no password opens their sign-in link in another tab, and then comes back to this one. */
function useGoingOn(next: string | null) {
  useEffect(() => {
    if (!next) return;
    const look = () =>
      call("session_get", {}).then(
        () => goTo(next),
        () => undefined,
      );
    look();
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, [next]);
}

export function SignInPage() {
  const next = new URLSearchParams(location.search).get("next");
  useGoingOn(next);
  const { values, field } = useForm({ handle: "", password: "", workspace: "" });
  const [asksWorkspace, setAsksWorkspace] = useState(false);
  const signIn = useAction("session_create", {
    onSuccess: () => goTo(next),
    onError: ({ reason }) => reason === "workspace_needed" && setAsksWorkspace(true),
  });
  const submit = () =>
    signIn.mutate({ ...values, workspace: values.workspace.trim() || null, device: deviceName() });
  return (
    <Doorway title={t("signIn")} footer={<Prose>{t("noPassword")}</Prose>}>
      {/* A provider would open in the system's browser, and sign that in instead. */}
      {inPhoneApp ? (
        <Button size="lg" icon={ScanLine} onClick={() => askPhone("Server.choose")}>
          {t("scanOrChange")}
        </Button>
      ) : (
        <ProviderButtons next={next} />
      )}
      <form onSubmit={submitting(submit)} className="flex flex-col gap-4">
        <Field label={t("handle")}>
          <Input
            required
            autoFocus={!inPhoneApp}
            autoComplete="username"
            {...VERBATIM}
            {...field("handle")}
          />
        </Field>
        <Field label={t("password")}>
          <Input required type="password" autoComplete="current-password" {...field("password")} />
        </Field>
        {asksWorkspace && (
          <Field label={t("workspace")} hint={t("workspaceHint")}>
            <Input required autoFocus {...VERBATIM} {...field("workspace")} />
          </Field>
        )}
        {signIn.error?.reason !== "workspace_needed" && <RefusalNotice error={signIn.error} />}
        <Button type="submit" variant="primary" size="lg" busy={signIn.isPending || signIn.isSuccess}>
          {t("signIn")}
        </Button>
      </form>
      <WaitlistLink />
    </Doorway>
  );
}
