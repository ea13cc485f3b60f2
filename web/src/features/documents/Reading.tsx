import { Link, useLocation } from "@tanstack/react-router";
import { FileText } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import type { Document } from "@/api";
import { article } from "@/features/markdown/article";
import { When, Who } from "@/features/task/parts";
import { buttonClass, EmptyState, Loading, RefusalNotice } from "@/ui";
import { toDocument } from "./address";
import { Followers } from "./Followers";
import { listed, Outline } from "./Outline";
import { summaryOf } from "./parts";
import { useVersion } from "./state";
import { t } from "./strings";

export function Reading({ document: about, version }: { document: Document; version: number }) {
  const { data, error, refetch } = useVersion(about.id, version);
  const page = useRef<HTMLDivElement>(null);
  const text = data?.text ?? "";
  const { body, headings } = useMemo(() => {
    const { body, outline } = article(text);
    return { body, headings: listed(outline) };
  }, [text]);

  // The router looks for the heading before the text has arrived.
  const hash = useLocation({ select: ({ hash }) => hash });
  const arrived = !!data;
  useEffect(() => {
    if (arrived && hash) document.getElementById(hash)?.scrollIntoView();
  }, [arrived, hash]);

  if (!data) return error ? <RefusalNotice error={error} onRetry={refetch} className="m-4" /> : <Loading />;
  const { shown } = data;
  const outline = headings.length > 1 && <Outline headings={headings} page={page} />;
  return (
    <div
      ref={page}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      className="@container relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
    >
      <div className="mx-auto flex max-w-[66rem] @4xl:flex-row flex-col @4xl:gap-14 gap-8 p-4 pb-24 md:px-10 md:pt-8">
        <div className="flex min-w-0 flex-1 flex-col gap-5">
          <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-faint text-sm">
            <span className="flex text-ink">
              <Who handle={shown.author} />
            </span>
            {shown.via && t("via", { name: shown.via })}
            <When at={shown.created_at} />
            <Link
              {...toDocument(about.id, { view: "history", version: shown.version })}
              className="min-w-0 truncate rounded hover:text-ink hover:underline"
            >
              v{shown.version} · {summaryOf(shown)}
            </Link>
          </p>
          {outline && (
            <details className="@4xl:hidden rounded-lg border px-3 py-2">
              <summary className="font-medium text-sm text-soft">{t("outline")}</summary>
              <div className="mt-2">{outline}</div>
            </details>
          )}
          {text.trim() ? (
            <article aria-label={about.name}>{body}</article>
          ) : (
            <EmptyState icon={FileText} title={t("blank")} hint={t("blankHint")}>
              {!about.archived && (
                <Link
                  {...toDocument(about.id, { view: "edit" })}
                  className={buttonClass({ variant: "primary" })}
                >
                  {t("edit")}
                </Link>
              )}
            </EmptyState>
          )}
        </div>
        <div className="@4xl:sticky top-8 flex @4xl:max-h-[calc(100dvh-11rem)] @4xl:w-64 @4xl:px-2 shrink-0 flex-col gap-6 @4xl:self-start @4xl:overflow-y-auto">
          {outline && (
            <div className="@max-4xl:hidden">
              <h2 className="mb-2 font-medium text-faint text-xs">{t("outline")}</h2>
              {outline}
            </div>
          )}
          <Followers document={about} />
        </div>
      </div>
    </div>
  );
}
