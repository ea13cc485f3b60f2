import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent } from "react";
import { type Attachment, Refusal } from "@/api";
import { Attaching, useAttaching } from "@/features/tasks/Attaching";
import { submitting, VERBATIM } from "@/lib/form";
import { Button, Field, Input, RefusalNotice, Textarea } from "@/ui";
import { addressesIn } from "./recipients";
import { t } from "./strings";

export interface Typed {
  to: string;
  cc: string;
  subject: string;
  text: string;
  files: Attachment[];
}

export const asSent = ({ to, cc, subject, text, files }: Typed) => ({
  to: addressesIn(to),
  cc: addressesIn(cc),
  subject,
  text,
  attachments: files.map(({ id }) => id),
});

interface MailFormProps {
  typed: Typed;
  onChange: (change: Partial<Typed>) => void;
  onSubmit: (send: boolean) => Promise<unknown>;
  onCancel: () => void;
  /** Above the recipients. */
  children?: ReactNode;
}

export function MailForm({ typed, onChange, onSubmit, onCancel, children }: MailFormProps) {
  const attaching = useAttaching(typed.files);
  const keepFiles = useEffectEvent((files: Attachment[]) => files !== typed.files && onChange({ files }));
  useEffect(() => void keepFiles(attaching.files), [attaching.files]);
  const { mutate, isPending, variables: sending, error } = useMutation({ mutationFn: submit });
  const held = isPending || attaching.busy;
  const field = (name: "to" | "cc" | "subject" | "text") => ({
    value: typed[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ [name]: target.value }),
  });

  async function submit(send: boolean) {
    const wrong = addressesIn(`${typed.to},${typed.cc}`).find((each) => !/.@./.test(each));
    if (wrong) throw new Refusal(422, "not_an_address", t("notAnAddress", { wrong }));
    await onSubmit(send);
  }

  // Enter alone, in a field of one line, must not send a mail that is half written.
  function onKeyDown(event: KeyboardEvent<HTMLFormElement>) {
    if (event.key !== "Enter") return;
    if (event.target instanceof HTMLInputElement) event.preventDefault();
    if (event.ctrlKey || event.metaKey) event.currentTarget.requestSubmit();
  }

  return (
    <form
      onSubmit={submitting(() => held || mutate(true))}
      onKeyDown={onKeyDown}
      className="flex flex-col gap-3"
    >
      {children}
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label={t("to")}>
          <Input
            required
            autoFocus={!typed.to}
            inputMode="email"
            maxLength={10_000}
            {...VERBATIM}
            {...field("to")}
          />
        </Field>
        <Field label={t("cc")}>
          <Input inputMode="email" maxLength={10_000} {...VERBATIM} {...field("cc")} />
        </Field>
      </div>
      <Field label={t("subject")}>
        <Input {...field("subject")} />
      </Field>
      <Field label={t("text")}>
        <Textarea
          autoFocus={!!typed.to}
          rows={8}
          dir="auto"
          className="field-sizing-content max-h-[50dvh] min-h-32"
          {...field("text")}
        />
      </Field>
      <Attaching {...attaching} />
      <RefusalNotice error={error} />
      <div className="flex flex-wrap gap-2">
        <Button type="submit" variant="primary" icon={Send} disabled={held} busy={isPending && sending}>
          {t("send")}
        </Button>
        <Button disabled={held} busy={isPending && !sending} onClick={() => mutate(false)}>
          {t("saveDraft")}
        </Button>
        <Button variant="ghost" onClick={onCancel}>
          {t("cancel")}
        </Button>
      </div>
    </form>
  );
}
