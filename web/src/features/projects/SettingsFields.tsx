import { ChevronRight } from "lucide-react";
import { useId } from "react";
import { useMembers } from "@/features/roster";
import { type useForm, VERBATIM } from "@/lib/form";
import { Button, DialogFooter, Field, Input, Select, Switch, Textarea } from "@/ui";
import { Choices } from "@/ui/Choices";
import { t } from "./pageStrings";
import type { Settings } from "./settings";

type Form = ReturnType<typeof useForm<Settings>>;

const CODE = { ...VERBATIM, className: "font-mono text-sm" };

export function Essentials({ form: { values, field }, branches }: { form: Form; branches: string[] }) {
  const list = useId();
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t("name")}>
          <Input required maxLength={80} {...VERBATIM} {...field("name")} />
        </Field>
        <Field label={t("branch")} hint={t("branchHint")}>
          <Input required list={list} {...CODE} {...field("branch")} />
          <datalist id={list}>
            {branches.map((branch) => (
              <option key={branch} value={branch} />
            ))}
          </datalist>
        </Field>
      </div>
      <Field label={t("check")} hint={t("checkHint")}>
        {values.check.includes("\n") ? (
          <Textarea required {...CODE} {...field("check")} />
        ) : (
          <Input required autoFocus placeholder={t("checkExample")} {...CODE} {...field("check")} />
        )}
      </Field>
    </>
  );
}

export function MoreSettings({ form, open }: { form: Form; open?: boolean }) {
  const { setup, copy_in } = form.values;
  // What was guessed must not go unseen: it runs a command, or shows agents a file of secrets.
  const suggested = [
    ...(setup.trim() ? [t("runs", { setup })] : []),
    ...(copy_in.trim() ? [t("copies", { files: copy_in.trim().split("\n").join(", ") })] : []),
  ];
  return (
    // A browser cannot point at a wrong value that is folded away.
    <details
      open={open}
      onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute("open", "")}
      className="group/more"
    >
      <summary className="flex cursor-pointer list-none items-center gap-1 rounded font-medium text-sm text-soft hover:text-ink">
        <ChevronRight className="transition-transform group-open/more:rotate-90" />
        <span className="shrink-0">{t("more")}</span>
        <span className="ml-1 truncate font-normal text-faint text-xs group-open/more:hidden">
          {suggested.join(" · ")}
        </span>
      </summary>
      <div className="mt-4 flex flex-col gap-4">
        <Review form={form} />
        <hr />
        <Worktrees form={form} />
        <hr />
        <Remote form={form} />
      </div>
    </details>
  );
}

function Review({ form: { values, set, field } }: { form: Form }) {
  const agents = useMembers().filter(
    ({ kind, active, handle }) => kind === "agent" && (active || handle === values.reviewer),
  );
  return (
    <>
      <Switch
        label={t("review")}
        hint={t("reviewHint")}
        checked={values.review}
        onChange={(review) => set({ review })}
      />
      {values.review && (
        <Choices
          label={t("accept")}
          value={values.accept}
          onChange={(accept) => set({ accept })}
          options={(["person", "reviewer"] as const).map((value) => ({
            value,
            label: t(`accept_${value}`),
            hint: t(`accept_${value}_hint`),
          }))}
          className="sm:grid-cols-2"
        />
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        {values.review && (
          <Field label={t("reviewer")}>
            <Select {...field("reviewer")}>
              <option value="">{t("anyReviewer")}</option>
              {agents.map(({ handle, name }) => (
                <option key={handle} value={handle}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
        <Field label={t("rounds")} hint={t("roundsHint")}>
          <Input required type="number" min={0} max={20} {...field("max_rounds")} />
        </Field>
      </div>
    </>
  );
}

function Worktrees({ form: { field } }: { form: Form }) {
  return (
    <>
      <Field label={t("setup")} hint={t("setupHint")}>
        <Textarea rows={1} {...CODE} {...field("setup")} />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t("copyIn")} hint={t("copyInHint")}>
          <Textarea rows={2} {...CODE} {...field("copy_in")} />
        </Field>
        <Field label={t("minutes")} hint={t("minutesHint")}>
          <Input required type="number" min={0.01} max={1440} step="any" {...field("minutes")} />
        </Field>
      </div>
    </>
  );
}

function Remote({ form: { values, field } }: { form: Form }) {
  return (
    <>
      <Field label={t("remote")} hint={t("remoteHint")}>
        <Input {...CODE} {...field("remote")} />
      </Field>
      {values.remote.trim() && (
        <Field label={t("publish")}>
          <Select {...field("publish")}>
            {(["none", "push", "pull_request"] as const).map((value) => (
              <option key={value} value={value}>
                {t(`publish_${value}`)}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </>
  );
}

export function Submit({ label, saving }: { label: string; saving: { isPending: boolean; error: unknown } }) {
  return (
    <DialogFooter error={saving.error}>
      <Button type="submit" variant="primary" busy={saving.isPending}>
        {label}
      </Button>
    </DialogFooter>
  );
}
