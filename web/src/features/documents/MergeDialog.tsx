import { useMemo, useState } from "react";
import type { DocumentPage } from "@/api";
import { memberNamed } from "@/features/roster";
import { Button, Dialog, DialogFooter, Loading, Notice, RefusalNotice, Section } from "@/ui";
import { Deciding } from "./Deciding";
import { Difference } from "./Difference";
import { isOverlap, merge, type Overlap, textOf } from "./merge";
import { useText } from "./state";
import { changedSince, t } from "./strings";

const ROWS = 40;

interface MergeProps {
  newest: DocumentPage;
  /** The version that `text` was written on. */
  base: number;
  text: string;
  /** Who wrote it, if not the one who merges. */
  writer?: string;
  /** Gets the merged text, which is built on `newest`. */
  onSave: (text: string) => Promise<unknown>;
  onEdit?: (text: string) => void;
  onClose: () => void;
}

/** Joins a text with the versions that were saved after it was begun. Nothing is saved unseen. */
export function MergeDialog(props: MergeProps) {
  const { newest, base, onClose } = props;
  const { text, error, refetch } = useText(newest.id, base);
  return (
    <Dialog wide title={t("mergeWith", { version: newest.shown.version })} onClose={onClose}>
      <RefusalNotice error={error} onRetry={refetch} />
      {text === undefined ? !error && <Loading /> : <Merging {...props} baseText={text} />}
    </Dialog>
  );
}

function Merging({
  newest,
  base,
  baseText,
  text,
  writer,
  onSave,
  onEdit,
}: MergeProps & { baseText: string }) {
  const { version, author, summary } = newest.shown;
  const parts = useMemo(() => merge(baseText, text, newest.text), [baseText, text, newest.text]);
  const overlaps = parts.filter(isOverlap);
  // By what was decided on, so that a decision outlasts one more version that leaves its passage alone.
  const [decided, setDecided] = useState<Record<string, string[]>>({});
  const keyOf = ({ line, ...passage }: Overlap) => JSON.stringify(passage);
  const open = overlaps.filter((overlap) => !decided[keyOf(overlap)]).length;
  const merged = textOf(parts, (overlap) => decided[keyOf(overlap)] ?? overlap.theirs, text);
  const [saving, setSaving] = useState<{ busy?: boolean; error?: unknown }>({});
  const sides = {
    theirs: t("version", { version }),
    mine: writer ? t("theirText", { name: memberNamed(writer).name }) : t("yours"),
  };

  function save() {
    setSaving({ busy: true });
    onSave(merged).catch((error) => setSaving({ error }));
  }

  return (
    <>
      <Notice tone={open ? "warn" : "ok"}>
        {open ? t("toDecide", { count: open }) : t(overlaps.length ? "allDecided" : "noOverlap")}
      </Notice>
      {overlaps.map((overlap) => (
        <Deciding
          key={overlap.line}
          overlap={overlap}
          sides={sides}
          result={decided[keyOf(overlap)]}
          onDecide={(lines) => setDecided({ ...decided, [keyOf(overlap)]: lines })}
        />
      ))}
      <Section
        title={
          version === base + 1 ? t("whatChanged", { name: memberNamed(author).name }) : changedSince(base)
        }
        hint={version === base + 1 && summary}
      >
        <Difference label={changedSince(base)} before={baseText} after={newest.text} rows={ROWS} />
      </Section>
      {!open && (
        <Section title={t("willBeSaved")} hint={t("onTopOf", { version })}>
          <Difference label={t("willBeSaved")} before={newest.text} after={merged} rows={ROWS} />
        </Section>
      )}
      <DialogFooter error={saving.error}>
        {onEdit && (
          <Button disabled={open > 0} onClick={() => onEdit(merged)}>
            {t("mergeAndEdit")}
          </Button>
        )}
        <Button variant="primary" disabled={open > 0} busy={saving.busy} onClick={save}>
          {t("mergeAndSave")}
        </Button>
      </DialogFooter>
    </>
  );
}
