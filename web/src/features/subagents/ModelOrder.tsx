import {
  type Announcements,
  closestCenter,
  DndContext,
  PointerSensor,
  useDraggable,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import clsx from "clsx";
import { GripVertical, X } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { Badge, IconButton } from "@/ui";
import { t } from "./strings";

const POINTER = { activationConstraint: { distance: 4 } };
const silent = () => undefined;
// The library's own words are in English.
const QUIET: { announcements: Announcements } = {
  announcements: { onDragStart: silent, onDragOver: silent, onDragEnd: silent, onDragCancel: silent },
};
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

interface OrderProps {
  models: string[];
  isClosed: (model: string) => boolean;
  disabled: boolean;
  onChange: (models: string[]) => void;
}

/** A list that is put in order by dragging a row's grip, or with the arrow keys on it. */
export function ModelOrder({ models, isClosed, disabled, onChange }: OrderProps) {
  const sensors = useSensors(useSensor(PointerSensor, POINTER));
  const [said, say] = useState("");

  function move(model: string, to: number) {
    if (to < 0 || to >= models.length || models[to] === model) return;
    onChange(models.filter((each) => each !== model).toSpliced(to, 0, model));
    say(t("moved", { model, place: to + 1 }));
  }

  return (
    <DndContext
      sensors={sensors}
      collisionDetection={closestCenter}
      accessibility={QUIET}
      onDragEnd={({ active, over }) => over && move(String(active.id), models.indexOf(String(over.id)))}
    >
      <ol aria-label={t("models")} className="divide-y rounded-lg border">
        {models.map((model, place) => (
          <ModelRow
            key={model}
            {...{ model, models, disabled }}
            closed={isClosed(model)}
            onStep={(by) => move(model, place + by)}
            onRemove={() => onChange(models.filter((each) => each !== model))}
          />
        ))}
      </ol>
      <p aria-live="polite" className="sr-only">
        {said}
      </p>
    </DndContext>
  );
}

interface RowProps extends Pick<OrderProps, "models" | "disabled"> {
  model: string;
  closed: boolean;
  onStep: (by: number) => void;
  onRemove: () => void;
}

function ModelRow({ model, models, closed, disabled, onStep, onRemove }: RowProps) {
  const { setNodeRef, listeners, transform, isDragging, active } = useDraggable({ id: model, disabled });
  const target = useDroppable({ id: model });
  const place = models.indexOf(model);
  const fromAbove = active && models.indexOf(String(active.id)) < place;

  function onKeyDown(event: KeyboardEvent) {
    const by = STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    onStep(by);
  }

  return (
    <li ref={target.setNodeRef} className="relative">
      {target.isOver && !isDragging && (
        <span className={clsx("absolute inset-x-0 h-0.5 bg-accent", fromAbove ? "-bottom-px" : "-top-px")} />
      )}
      <div
        ref={setNodeRef}
        style={{ translate: transform ? `0 ${transform.y}px` : undefined }}
        className={clsx(
          "flex h-10 items-center gap-2 rounded-lg px-2",
          isDragging && "relative z-10 bg-raised opacity-90 shadow-card",
        )}
      >
        {!disabled && (
          <button
            type="button"
            aria-label={t("move", { model })}
            {...listeners}
            onKeyDown={onKeyDown}
            className="grid size-6 touch:size-11 shrink-0 cursor-grab touch-none place-items-center rounded-md text-faint hover:bg-active"
          >
            <GripVertical />
          </button>
        )}
        <span className="w-4 shrink-0 text-center text-faint text-xs tabular-nums">{place + 1}</span>
        <span className={clsx("min-w-0 flex-1 truncate font-mono text-xs", closed && "text-faint")}>
          {model}
        </span>
        {closed && <Badge tone="warn">{t("closed")}</Badge>}
        {!disabled && <IconButton size="sm" icon={X} label={t("remove", { model })} onClick={onRemove} />}
      </div>
    </li>
  );
}
