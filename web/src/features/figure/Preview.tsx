import { useState } from "react";
import type { Figure } from "@/api";
import { Dialog } from "@/ui";
import { play } from "./cues";
import { FigureView } from "./FigureView";
import { Repertoire } from "./Repertoire";
import type { Stage } from "./stage/stage";
import { t } from "./strings";
import { Terms } from "./Terms";

/** A model with its licence, and all that it can do to try out. Nobody else sees what is played here. */
export function Preview({ model, onClose }: { model: Figure; onClose: () => void }) {
  const [stage, setStage] = useState<Stage>();
  return (
    <Dialog wide title={model.name} description={t("previewHint")} onClose={onClose}>
      <div className="grid items-start gap-5 sm:grid-cols-[15rem_minmax(0,1fr)]">
        <div className="h-64 overflow-clip rounded-lg border bg-sunken sm:sticky sm:top-0 sm:h-96">
          <FigureView model={model} onStage={setStage} />
        </div>
        <div className="flex min-w-0 flex-col gap-5">
          {stage && <Repertoire model={model} onPlay={(cue) => play(stage, cue, true)} />}
          <Terms model={model} />
        </div>
      </div>
    </Dialog>
  );
}
