import { KeyRound, Monitor, Plus, Smartphone } from "lucide-react";
import { useState } from "react";
import { call, refresh, type Token, useAction, useVerb } from "@/api";
import { formatWhen } from "@/i18n/format";
import { submitting, useForm } from "@/lib/form";
import {
  Badge,
  Button,
  ConfirmDialog,
  Dialog,
  DialogActions,
  Field,
  Input,
  RefusalNotice,
  Section,
} from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { Snippet } from "@/ui/Snippet";
import { t } from "./strings";

// No event tells of tokens, so they are fetched whenever they are looked at.
export const useTokens = (member: string, kind: Token["kind"]) =>
  useVerb(
    "token_list",
    { member },
    { staleTime: 0, select: ({ tokens }) => tokens.filter((each) => each.kind === kind) },
  );

/** The bearer tokens of oneself, or of an agent that one owns. */
export function Tokens({ member }: { member: string }) {
  const { data: tokens, error, refetch } = useTokens(member, "api");
  const [creating, setCreating] = useState(false);
  return (
    <Section
      title={t("tokens")}
      hint={t("tokensHint", { member })}
      actions={
        <Button size="sm" icon={Plus} onClick={() => setCreating(true)}>
          {t("new")}
        </Button>
      }
    >
      <RefusalNotice error={error} onRetry={refetch} />
      {tokens?.length === 0 && <NoRows>{t("none")}</NoRows>}
      <Rows>
        {tokens?.map((token) => (
          <TokenRow key={token.id} token={token} />
        ))}
      </Rows>
      {creating && <NewToken member={member} onClose={() => setCreating(false)} />}
    </Section>
  );
}

export function Browsers({ member }: { member: string }) {
  const { data: tokens } = useTokens(member, "session");
  return (
    <Section title={t("browsers")}>
      <Rows>
        {tokens?.map((token) => (
          <TokenRow key={token.id} token={token} />
        ))}
      </Rows>
    </Section>
  );
}

export const isPhone = ({ name }: { name: string }) => /iOS|Android/.test(name);

export function TokenRow({ token: { id, kind, name, created_at, current } }: { token: Token }) {
  const [asking, setAsking] = useState(false);
  return (
    <Row
      lead={kind === "api" ? <KeyRound /> : isPhone({ name }) ? <Smartphone /> : <Monitor />}
      title={name}
      badges={current && <Badge tone="accent">{t("current")}</Badge>}
      detail={t(`since_${kind}`, { when: formatWhen(created_at) })}
    >
      {!current && (
        <Button size="sm" onClick={() => setAsking(true)}>
          {t(`revoke_${kind}`)}
        </Button>
      )}
      {asking && (
        <ConfirmDialog
          danger
          title={t(`revokeTitle_${kind}`, { name })}
          description={t("revokeHint")}
          action={t(`revoke_${kind}`)}
          onConfirm={() => call("token_revoke", { id }).finally(() => refresh("token_list"))}
          onClose={() => setAsking(false)}
        />
      )}
    </Row>
  );
}

function NewToken({ member, onClose }: { member: string; onClose: () => void }) {
  const { values, field } = useForm({ name: "" });
  const creating = useAction("token_create", { gcTime: 0, onSuccess: () => refresh("token_list") });
  return (
    <Dialog title={t("new")} description={creating.data && t("once")} onClose={onClose}>
      {creating.data ? (
        <>
          <Snippet text={creating.data.token} copyLabel={t("copy")} />
          <Button autoFocus variant="primary" onClick={onClose} className="self-end">
            {t("done")}
          </Button>
        </>
      ) : (
        <form
          onSubmit={submitting(() => creating.mutate({ member, ...values }))}
          className="flex flex-col gap-4"
        >
          <Field label={t("purpose")}>
            <Input required maxLength={80} placeholder={t("purposeExample")} {...field("name")} />
          </Field>
          <RefusalNotice error={creating.error} />
          <DialogActions>
            <Button type="submit" variant="primary" busy={creating.isPending}>
              {t("create")}
            </Button>
          </DialogActions>
        </form>
      )}
    </Dialog>
  );
}
