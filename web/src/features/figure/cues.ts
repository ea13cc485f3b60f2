import { useEffect } from "react";
import { cached, onEvent } from "@/api";
import { memberNamed } from "@/features/roster";
import { isMarker } from "@/features/turns";
import { toastRefusal } from "@/ui";
import type { Stage } from "./stage/stage";

export interface Cue {
  motion?: string | null;
  expression?: string | null;
}

const AFTER_A_WORD = 1;
const LONGEST_SPEECH = 4;
const CHARACTERS_A_SECOND = 20;

export function play(stage: Stage, { motion, expression }: Cue, atOnce: boolean) {
  const imported = cached("figure_list", {})?.figures.find(
    ({ kind, name }) => kind === "motion" && name === motion,
  );
  if (imported) stage.perform(imported.id, atOnce).catch(toastRefusal);
  else if (motion) stage.gesture(motion, atOnce);
  if (expression) stage.show(expression);
}

const isAgent = (handle: string) => memberNamed(handle).kind === "agent";

/** Has the figure act out what a room's agents say and ask for. */
export function useCuesOf(room: string, stage?: Stage) {
  useEffect(() => {
    if (!stage) return;
    const stops = [
      onEvent("figure.played", (cue) => cue.room === room && play(stage, cue, !isAgent(cue.member))),
      onEvent("turn.delta", (delta) => {
        if (delta.room === room && delta.kind === "text" && !isMarker(delta.text)) stage.talk(AFTER_A_WORD);
      }),
      // A short answer streams in an instant, and an external agent's does not stream at all.
      onEvent("message.posted", (message) => {
        if (message.room === room && !message.notice && isAgent(message.author))
          stage.talk(Math.min(AFTER_A_WORD + message.text.length / CHARACTERS_A_SECOND, LONGEST_SPEECH));
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [room, stage]);
}
