import type { Figure } from "@/api";
import { Button } from "@/ui";
import type { Cue } from "./cues";
import { inWords, t } from "./strings";

/** A button for each motion and expression that a model has. */
export function Repertoire({ model, onPlay }: { model: Figure; onPlay: (cue: Cue) => void }) {
  const groups = [
    { kind: "motion", title: t("motions"), names: model.motions },
    { kind: "expression", title: t("expressions"), names: model.expressions },
  ] as const;
  return (
    <div className="flex flex-col gap-3">
      {groups
        .filter(({ names }) => names.length > 0)
        .map(({ kind, title, names }) => (
          <fieldset key={kind} className="flex min-w-0 flex-wrap gap-1.5">
            <legend className="mb-1.5 font-medium text-faint text-xs">{title}</legend>
            {names.map((name) => (
              <Button key={name} size="sm" className="max-w-full" onClick={() => onPlay({ [kind]: name })}>
                <span className="truncate">{inWords(kind, name)}</span>
              </Button>
            ))}
          </fieldset>
        ))}
    </div>
  );
}
