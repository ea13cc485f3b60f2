import { X } from "lucide-react";
import { type MailboxView, patch, upsert, useAction } from "@/api";
import { useMember } from "@/features/roster";
import { submitting, useForm, VERBATIM } from "@/lib/form";
import { Button, Field, IconButton, Input, RefusalNotice, Section, Switch, toast, toastRefusal } from "@/ui";
import { Row, Rows } from "@/ui/Rows";
import { Snippet } from "@/ui/Snippet";
import { ImapSection } from "./ImapSection";
import { PaneBar } from "./parts";
import { addressesIn } from "./recipients";
import { t } from "./settingsStrings";
import { addressOf } from "./state";
import { Ways } from "./Ways";

const useUpdating = () =>
  useAction("mailbox_update", {
    onSuccess: (mailbox) =>
      patch("mailbox_list", (old) => ({ ...old, mailboxes: upsert(old.mailboxes, mailbox, "agent") })),
  });

export function MailboxSettings({ mailbox }: { mailbox: MailboxView }) {
  const { agent, enabled } = mailbox;
  const { name } = useMember(agent);
  const updating = useUpdating();
  return (
    <>
      <PaneBar title={t("title", { name })} />
      <div className="relative overflow-y-auto">
        <div className="mx-auto flex max-w-2xl flex-col gap-8 p-4 md:p-6">
          <div className="flex flex-col gap-4">
            <Snippet text={addressOf(mailbox)} copyLabel={t("copy", { name: addressOf(mailbox) })} />
            <Switch
              label={t("enabled")}
              hint={t("enabledHint")}
              checked={enabled}
              onChange={(on) => updating.mutate({ agent, enabled: on }, { onError: toastRefusal })}
            />
          </div>
          <ImapSection agent={agent} />
          <ListedSenders mailbox={mailbox} name={name} />
          <Budgets key={`${mailbox.per_sender} ${mailbox.per_day}`} mailbox={mailbox} name={name} />
          <Ways mailbox={mailbox} />
        </div>
      </div>
    </>
  );
}

interface PartProps {
  mailbox: MailboxView;
  name: string;
}

function ListedSenders({ mailbox: { agent, listed_senders }, name }: PartProps) {
  const { values, set, field } = useForm({ typed: "" });
  const { mutate, isPending, error } = useUpdating();
  const add = () =>
    mutate(
      { agent, listed_senders: [...listed_senders, ...addressesIn(values.typed)] },
      { onSuccess: () => set({ typed: "" }) },
    );
  return (
    <Section title={t("listed")} hint={t("listedHint", { name })}>
      <Rows>
        {listed_senders.map((sender) => (
          <Row key={sender} title={sender} detail={sender.startsWith("@") && t("wholeDomain")}>
            <IconButton
              icon={X}
              label={t("unlist", { sender })}
              disabled={isPending}
              onClick={() =>
                mutate({ agent, listed_senders: listed_senders.filter((each) => each !== sender) })
              }
            />
          </Row>
        ))}
      </Rows>
      <form onSubmit={submitting(add)} className="flex gap-2">
        <Input
          required
          aria-label={t("sender")}
          placeholder="ann@example.com, @example.com"
          {...VERBATIM}
          {...field("typed")}
        />
        <Button type="submit" busy={isPending}>
          {t("list")}
        </Button>
      </form>
      <RefusalNotice error={error} />
    </Section>
  );
}

function Budgets({ mailbox: { agent, per_sender, per_day, woken_today }, name }: PartProps) {
  const { values, field } = useForm({ per_sender: String(per_sender), per_day: String(per_day) });
  const { mutateAsync, isPending } = useUpdating();
  const chosen = { per_sender: Number(values.per_sender), per_day: Number(values.per_day) };
  const save = () => mutateAsync({ agent, ...chosen }).then(() => toast(t("saved")), toastRefusal);
  return (
    <Section title={t("budgets")} hint={t("budgetsHint", { name, used: woken_today })}>
      <form onSubmit={submitting(save)} className="flex items-end gap-3">
        <Field label={t("perSender")} className="flex-1">
          <Input required type="number" min={0} max={1000} {...field("per_sender")} />
        </Field>
        <Field label={t("perDay")} className="flex-1">
          <Input required type="number" min={0} max={2000} {...field("per_day")} />
        </Field>
        <Button
          type="submit"
          busy={isPending}
          disabled={chosen.per_sender === per_sender && chosen.per_day === per_day}
        >
          {t("save")}
        </Button>
      </form>
    </Section>
  );
}
