import { useEffect, useRef, useState } from "react";
import { type Figure, Refusal } from "@/api";
import { explain } from "@/i18n/refusals";
import { Button, Notice, Spinner } from "@/ui";
import type { Stage } from "./stage/stage";
import { t } from "./strings";

function hasWebGl() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return !!context;
}

interface ViewProps {
  model: Figure;
  closeUp?: boolean;
  /** Gets the stage once the model is on it, and nothing once it is gone. It must not change. */
  onStage: (stage?: Stage) => void;
}

/** A model, drawn to fill its parent. */
export function FigureView(props: ViewProps) {
  const [drawable] = useState(hasWebGl);
  const [attempt, setAttempt] = useState(0);
  if (drawable)
    return <Drawn key={`${props.model.id} ${attempt}`} {...props} retry={() => setAttempt(attempt + 1)} />;
  return (
    <Notice tone="warn" className="m-2">
      {t("noWebGl")}
    </Notice>
  );
}

function Drawn({ model, closeUp = false, onStage, retry }: ViewProps & { retry: () => void }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [{ stage, problem }, setState] = useState<{ stage?: Stage; problem?: string }>({});

  useEffect(() => {
    const open = new AbortController();
    import("./stage/stage")
      .then(({ openStage }) => openStage(canvas.current as HTMLCanvasElement, model.id, open.signal))
      .then((stage) => {
        setState({ stage });
        onStage(stage);
      })
      .catch((error) => {
        const detail = String(error?.message ?? error).slice(0, 200);
        setState({ problem: error instanceof Refusal ? explain(error) : t("undrawable", { detail }) });
      });
    return () => {
      open.abort();
      onStage(undefined);
    };
  }, [model.id, onStage]);

  useEffect(() => stage?.zoom(closeUp), [stage, closeUp]);

  if (problem) {
    return (
      <div className="flex max-h-full flex-col items-center gap-2 overflow-y-auto p-2">
        <Notice tone="danger">{problem}</Notice>
        <Button size="sm" onClick={retry}>
          {t("retry")}
        </Button>
      </div>
    );
  }
  return (
    <div
      role="img"
      aria-label={t("drawn", { name: model.name })}
      aria-busy={!stage}
      className="relative size-full"
    >
      <canvas ref={canvas} className="absolute inset-0 size-full!" />
      {!stage && (
        <span className="absolute inset-0 grid place-items-center text-faint">
          <Spinner />
        </span>
      )}
    </div>
  );
}
