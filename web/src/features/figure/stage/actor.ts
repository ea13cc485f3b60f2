// What a figure is doing at each moment: standing, talking, a motion, an expression, and the fades between.
import type { VRM } from "@pixiv/three-vrm";
import type { VRMAnimation } from "@pixiv/three-vrm-animation";
import { MathUtils } from "three";
import { Body } from "./body";
import { explaining, GESTURES, speech, vowelsIn } from "./gestures";
import { idle } from "./idle";

const FADE_SECONDS = 0.4;
const EXPRESSION_SECONDS = 5;
const STILL_SECONDS = 2;
// Several calls in a row are each seen, and a long dance does not hold up the next.
const LONGEST_WAIT = 3;
const MOST_WAITING = 3;

interface Act {
  seconds: number;
  still: number;
  lay(seconds: number, weight: number): void;
}

/** An act under way. Its `end` comes sooner if another takes over. */
interface Playing {
  act: Act;
  at: number;
  end: number;
}

export class Actor {
  private readonly body: Body;
  private readonly vowels: string[];
  private motions: Playing[] = [];
  private faces: Playing[] = [];
  private waiting: Act[] = [];
  private clock = 0;
  private talkLeft = 0;
  private talkWeight = 0;

  constructor(vrm: VRM) {
    this.body = new Body(vrm);
    const bound = vrm.expressionManager?.expressions.filter(({ binds }) => binds.length > 0) ?? [];
    this.vowels = vowelsIn(bound.map(({ expressionName }) => expressionName));
  }

  get busy() {
    return (
      this.motions.length + this.faces.length + this.waiting.length + this.talkLeft + this.talkWeight > 0
    );
  }

  play(motion: string | VRMAnimation, atOnce: boolean) {
    const act = typeof motion === "string" ? this.gesture(motion) : this.imported(motion);
    if (!act) return;
    this.waiting = atOnce ? [] : [...this.waiting, act].slice(-MOST_WAITING);
    if (atOnce) this.motions = takenOver(this.motions, act);
  }

  show(expression: string) {
    const lay = (_: number, weight: number) => this.body.show(expression, weight);
    this.faces = takenOver(this.faces, { seconds: EXPRESSION_SECONDS, still: 0, lay });
  }

  talk(seconds: number) {
    this.talkLeft = Math.max(this.talkLeft, seconds);
  }

  /** When `calm`, nothing moves by itself, and each motion is one held pose. */
  step(seconds: number, calm: boolean) {
    this.clock += seconds;
    this.body.add(idle(calm ? 0 : this.clock), 1);

    this.talkLeft = Math.max(0, this.talkLeft - seconds);
    const change = (this.talkLeft > 0 ? 1 : -1) * (calm ? 1 : seconds / FADE_SECONDS);
    this.talkWeight = MathUtils.clamp(this.talkWeight + change, 0, 1);
    const talking = MathUtils.smoothstep(this.talkWeight, 0, 1);
    if (!calm) this.body.add(explaining(this.clock), talking);

    const last = this.motions.at(-1);
    const next = (!last || last.at > Math.min(last.end - FADE_SECONDS, LONGEST_WAIT)) && this.waiting.shift();
    if (next) this.motions = takenOver(this.motions, next);
    this.motions = advanced(this.motions, seconds, calm);
    this.faces = advanced(this.faces, seconds, calm);

    this.body.add(speech(calm ? 0.1 : this.clock, this.vowels), talking);
    this.body.apply();
  }

  private gesture(name: string): Act | undefined {
    const gesture = GESTURES.get(name);
    if (!gesture) return undefined;
    const lay = (seconds: number, weight: number) => {
      this.body.add(gesture.at(seconds), weight);
      if (name === "talk") this.body.add(speech(seconds, this.vowels), weight);
    };
    return { ...gesture, lay };
  }

  /** A file may hold one pose and no time, so each is kept long enough to be seen. */
  private imported(animation: VRMAnimation): Act {
    const seconds = Math.max(animation.duration + FADE_SECONDS, STILL_SECONDS);
    return { seconds, still: animation.duration / 2, lay: this.body.performer(animation) };
  }
}

const takenOver = (playing: Playing[], act: Act): Playing[] => [
  ...playing.map((each) => ({ ...each, end: Math.min(each.end, each.at + FADE_SECONDS) })),
  { act, at: 0, end: act.seconds },
];

/** Lays each on the body, and returns those that go on. */
function advanced(playing: Playing[], seconds: number, calm: boolean) {
  const going = playing.map((each) => ({ ...each, at: each.at + seconds })).filter(({ at, end }) => at < end);
  for (const { act, at, end } of calm ? going.slice(-1) : going) {
    if (calm) act.lay(act.still, 1);
    else act.lay(at, MathUtils.smoothstep(Math.min(at, end - at), 0, FADE_SECONDS));
  }
  return going;
}
