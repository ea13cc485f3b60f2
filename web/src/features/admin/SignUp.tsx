import { patch, refresh, type SignUpPolicy, useAction, useVerb } from "@/api";
import { useWaysIn } from "@/features/entry/trips";
import { formatList, formatWhen } from "@/i18n/format";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Field, Input, Loading, Notice, RefusalNotice, Section, toast, toastRefusal } from "@/ui";
import { Choices } from "@/ui/Choices";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { Snippet } from "@/ui/Snippet";
import { t } from "./strings";

const MODES = ["invitation", "waitlist", "domains"] as const;

export function SignUp() {
  const { data: policy, error, refetch } = useVerb("signup_get", {});
  if (!policy) return error ? <RefusalNotice error={error} onRetry={refetch} /> : <Loading />;
  return (
    <>
      <PolicyForm key={[policy.mode, ...policy.domains].join()} policy={policy} />
      <Waitlist policy={policy} />
    </>
  );
}

function PolicyForm({ policy }: { policy: SignUpPolicy }) {
  const saved = { mode: policy.mode, domains: policy.domains.join(", ") };
  const { values, set, field } = useForm(saved);
  const unverifiable = useWaysIn()?.length === 0 && values.mode === "domains";
  const saving = useAction("signup_set", {
    onSuccess: (changed) => {
      patch("signup_get", () => changed);
      toast(t("saved"));
    },
  });
  const domains =
    values.mode === "domains" ? values.domains.split(/[\s,，、;]+/).filter(Boolean) : policy.domains;
  const unchanged = values.mode === saved.mode && values.domains === saved.domains;
  return (
    <form
      onSubmit={submitting(() => saving.mutate({ mode: values.mode, domains }))}
      className="flex flex-col gap-3"
    >
      <Choices
        label={t("whoMayJoin")}
        value={values.mode}
        options={MODES.map((value) => ({ value, label: t(`mode_${value}`), hint: t(`about_${value}`) }))}
        onChange={(mode) => set({ mode })}
        className="sm:grid-cols-3"
      />
      {unverifiable && <Notice tone="warn">{t("nobodyVerifies")}</Notice>}
      {values.mode === "domains" && !unverifiable && (
        <Field label={t("domains")} hint={t("domainsHint")}>
          <Input required placeholder="example.com" {...VERBATIM} {...field("domains")} />
        </Field>
      )}
      {policy.open_providers.length > 0 && (
        <Notice>{t("openProviders", { names: formatList(policy.open_providers) })}</Notice>
      )}
      <RefusalNotice error={saving.error} />
      <Button
        type="submit"
        variant="primary"
        disabled={unchanged || unverifiable}
        busy={saving.isPending}
        className="self-start"
      >
        {t("save")}
      </Button>
    </form>
  );
}

function Waitlist({ policy }: { policy: SignUpPolicy }) {
  const { data, error, refetch } = useVerb("waitlist_list", {});
  const settling = { onError: toastRefusal, onSettled: () => refresh("waitlist_list") };
  const admitting = useAction("waitlist_admit", { ...settling, onSuccess: () => toast(t("admitted")) });
  const declining = useAction("waitlist_decline", settling);
  const open = policy.mode === "waitlist";
  if (!open && !data?.applicants.length) return null;
  return (
    <Section title={t("mode_waitlist")} hint={t("waitlistHint")}>
      {open && <Snippet text={policy.waitlist_url} copyLabel={t("copyWaitlist")} />}
      <RefusalNotice error={error} onRetry={refetch} />
      {data?.applicants.length === 0 && <NoRows>{t("nobodyWaits")}</NoRows>}
      <Rows>
        {data?.applicants.map(({ id, name, email, note, created_at }) => (
          <Row
            key={id}
            title={name}
            detail={
              <>
                {email} · {formatWhen(created_at)}
                {note && <p className="text-soft">{note}</p>}
              </>
            }
          >
            <Button size="sm" onClick={() => declining.mutate({ applicant: id })}>
              {t("decline")}
            </Button>
            <Button size="sm" variant="primary" onClick={() => admitting.mutate({ applicant: id })}>
              {t("admit")}
            </Button>
          </Row>
        ))}
      </Rows>
    </Section>
  );
}
