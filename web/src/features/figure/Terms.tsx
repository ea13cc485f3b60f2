import { Fragment } from "react";
import type { Figure } from "@/api";
import { formatList } from "@/i18n/format";
import { t } from "./strings";

const allowed = (flag: boolean | null) => flag !== null && t(flag ? "allowed" : "notAllowed");

export const creditOf = ({ terms }: Figure) =>
  terms?.authors.length ? t("by", { authors: formatList(terms.authors) }) : t("byNobody");

/** Who made a model, and what they allow, in its file's own words. */
export function Terms({ model: { terms } }: { model: Figure }) {
  if (!terms) return null;
  const { performers, commercial, modification, credit_required, licence } = terms;
  const rows = [
    [t("title"), terms.title],
    [t("authors"), formatList(terms.authors) || t("notStated")],
    [t("copyright"), terms.copyright],
    [t("contact"), terms.contact],
    [t("licence"), (/^\w+$/.test(licence) ? licence.replaceAll("_", " ") : licence) || t("notStated")],
    [t("performers"), performers && t(`performers_${performers}`)],
    [t("commercial"), commercial && t(`commercial_${commercial}`)],
    [t("credit"), credit_required !== null && t(credit_required ? "required" : "notRequired")],
    [t("redistribution"), allowed(terms.redistribution)],
    [t("modification"), modification && t(`modification_${modification}`)],
    [t("violent"), allowed(terms.violent)],
    [t("sexual"), allowed(terms.sexual)],
    [t("political"), allowed(terms.political)],
    [t("antisocial"), allowed(terms.antisocial)],
  ] as const;
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 text-sm">
      {rows.map(
        ([label, value]) =>
          value && (
            <Fragment key={label}>
              <dt className="text-faint">{label}</dt>
              <Value text={value} />
            </Fragment>
          ),
      )}
      {terms.other_terms.length > 0 && <dt className="text-faint">{t("otherTerms")}</dt>}
      {terms.other_terms.map((text) => (
        <Value key={text} text={text} />
      ))}
    </dl>
  );
}

function Value({ text }: { text: string }) {
  return (
    <dd className="wrap-anywhere col-start-2 whitespace-pre-line">
      {/^https?:\/\/\S+$/.test(text) ? (
        <a href={text} target="_blank" rel="noreferrer" className="link">
          {text}
        </a>
      ) : (
        text
      )}
    </dd>
  );
}
