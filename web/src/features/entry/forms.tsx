import { Link } from "@tanstack/react-router";
import { type LinkPreview, useAction } from "@/api";
import { NameAndHandle } from "@/features/profile";
import { submitting, useForm } from "@/lib/form";
import { inPhoneApp } from "@/lib/phone";
import { Button, Field, Input, RefusalNotice } from "@/ui";
import { deviceName, goInside } from "./arrival";
import { Doorway } from "./Doorway";
import { ProviderButtons } from "./ProviderButtons";
import { t } from "./strings";
import { useWaysIn } from "./trips";

const NEW_PASSWORD = { type: "password", autoComplete: "new-password", minLength: 8 } as const;

export function SetUpForm({ code }: { code: string }) {
  const { values, set, field } = useForm({ name: "", handle: "", workspace: "", password: "" });
  const setUp = useAction("session_setup", { onSuccess: () => goInside("/start") });
  const hasProviders = Boolean(useWaysIn()?.length);
  const suggested = values.name.trim() ? t("crewOf", { name: values.name.trim().replace(/\s.*/, "") }) : "";
  const submit = () =>
    setUp.mutate({
      ...values,
      code,
      workspace: values.workspace.trim() || suggested,
      password: values.password || null,
      device: deviceName(),
    });
  return (
    <Doorway title={t("welcome")} hint={t("welcomeHint")}>
      <form onSubmit={submitting(submit)} className="flex flex-col gap-4">
        <NameAndHandle kind="person" value={values} onChange={set} />
        <Field label={t("workspaceName")}>
          <Input maxLength={80} placeholder={suggested} {...field("workspace")} />
        </Field>
        <Field
          label={t("optionalPassword")}
          hint={t(hasProviders ? "optionalPasswordOrLink" : "optionalPasswordHint")}
        >
          <Input {...NEW_PASSWORD} {...field("password")} />
        </Field>
        <RefusalNotice error={setUp.error} />
        <Button type="submit" variant="primary" size="lg" busy={setUp.isPending || setUp.isSuccess}>
          {t("createWorkspace")}
        </Button>
      </form>
    </Doorway>
  );
}

export function JoinForm({ code, link }: { code: string; link: LinkPreview }) {
  const { values, set, field } = useForm({ name: "", handle: "", password: "" });
  const join = useAction("session_join", { onSuccess: () => goInside() });
  return (
    <Doorway
      title={t("joinTitle", { workspace: link.workspace ?? "" })}
      hint={t("joinHint", { name: link.member ?? "" })}
      footer={
        <Link to="/sign-in" className="link reach">
          {t("haveAccount")}
        </Link>
      }
    >
      {!inPhoneApp && <ProviderButtons invitation={code} />}
      <form
        onSubmit={submitting(() => join.mutate({ ...values, code, device: deviceName() }))}
        className="flex flex-col gap-4"
      >
        <NameAndHandle kind="person" value={values} onChange={set} />
        <Field label={t("password")} hint={t("passwordHint")}>
          <Input required {...NEW_PASSWORD} {...field("password")} />
        </Field>
        <RefusalNotice error={join.error} />
        <Button type="submit" variant="primary" size="lg" busy={join.isPending || join.isSuccess}>
          {t("join")}
        </Button>
      </form>
    </Doorway>
  );
}
