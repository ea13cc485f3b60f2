import clsx from "clsx";
import type { ReactNode } from "react";
import type { Mail } from "@/api";
import { useMember } from "@/features/roster";
import { formatDateTime, formatWhen } from "@/i18n/format";
import { Avatar } from "@/ui";
import { splitQuote } from "./quoting";
import { t } from "./strings";

const LINK = /(https?:\/\/[^\s<>"，。）]*[^\s<>"，。）.,;:!?)\]'])/;

interface LetterProps {
  mail: Mail;
  label: string;
  marks: ReactNode;
  /** A form shows its headers. */
  editing?: boolean;
  className?: string;
  children: ReactNode;
}

export function Letter({ mail, label, marks, editing, className, children }: LetterProps) {
  const { sender, sender_name, state } = mail;
  const agent = useMember(mail.agent);
  const name = sender_name || sender;
  const at = mail.sent_at ?? mail.created_at;
  return (
    <article
      aria-label={label}
      className={clsx("mx-3 flex flex-col gap-3 rounded-lg border bg-raised p-3 md:mx-5", className)}
    >
      <header className="flex gap-3">
        <Avatar member={state === "received" ? { handle: sender, name, kind: "person" } : agent} />
        <div className="min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2">
            <bdi className="wrap-anywhere font-semibold">{name}</bdi>
            {sender_name && <bdi className="wrap-anywhere text-sm text-soft">{sender}</bdi>}
            {marks}
            <time dateTime={at} title={formatDateTime(at)} className="sm:ml-auto text-faint text-xs">
              {formatWhen(at)}
            </time>
          </div>
          {!editing && <Headers mail={mail} />}
        </div>
      </header>
      {children}
    </article>
  );
}

export function Headers({ mail: { to, cc, reply_to, subject, state } }: { mail: Mail }) {
  const lines = {
    to: to.join(", "),
    cc: cc.join(", "),
    replyTo: reply_to,
    subject: state === "draft" && (subject || t("noSubject")),
  };
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-2 text-xs leading-5">
      {Object.entries(lines).map(
        ([name, value]) =>
          value && (
            <div key={name} className="contents">
              <dt className="text-faint">{t(name as keyof typeof lines)}</dt>
              <dd className="wrap-anywhere text-soft">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Words({ text, className }: { text: string; className?: string }) {
  return (
    <p dir="auto" className={clsx("wrap-anywhere whitespace-pre-wrap empty:hidden", className)}>
      {text.split(LINK).map((part, place) =>
        place % 2 ? (
          <a
            // biome-ignore lint/suspicious/noArrayIndexKey: a part is its place in the text
            key={place}
            href={part}
            target="_blank"
            rel="noopener noreferrer nofollow"
            className="link underline"
          >
            {part}
          </a>
        ) : (
          part
        ),
      )}
    </p>
  );
}

export function WordsAndQuote({ text }: { text: string }) {
  const [said, quoted] = splitQuote(text);
  return (
    <>
      <Words text={said} />
      {quoted && (
        <details>
          <summary className="cursor-pointer text-faint text-xs">{t("quoted")}</summary>
          <Words text={quoted} className="mt-1 text-sm text-soft" />
        </details>
      )}
    </>
  );
}
