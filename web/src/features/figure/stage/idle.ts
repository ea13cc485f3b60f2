import { type Arm, type Pose, pulse, swing } from "./pose";

const BLINKS_AT = [1.7, 5.9, 6.3, 10.4, 13.1];
const BLINK_CYCLE = 16;
const BLINK_SECONDS = 0.2;

function blink(seconds: number) {
  const since = BLINKS_AT.map((at) => (seconds % BLINK_CYCLE) - at).find((t) => t > 0 && t < BLINK_SECONDS);
  return since ? pulse(since, 1 / BLINK_SECONDS) : 0;
}

/** Standing at ease. The rates have no common beat, so no loop shows. At 0 it is upright and even. */
export function idle(seconds: number): Pose {
  const breath = swing(seconds, 0.24);
  // It rests on one leg for a while, and then on the other.
  const weight = Math.tanh(2 * swing(seconds, 0.071));
  const arm = (side: number): Arm => ({
    wrist: [
      0.25 + 0.008 * breath + 0.025 * weight * side,
      -0.945,
      0.07 + 0.015 * swing(seconds, 0.13) * side,
    ],
    elbow: [0.25, 0, -1],
    palm: [-1, 0, -0.25],
    curl: 0.25,
  });
  return {
    hips: [0.022 * weight, 0, 0],
    turns: {
      hips: [0, 0, 2 * weight],
      leftUpperLeg: [0, 0, -3.25 * weight],
      rightUpperLeg: [0, 0, -3.25 * weight],
      leftFoot: [0, 0, 1.25 * weight],
      rightFoot: [0, 0, 1.25 * weight],
      spine: [-0.7 * breath, 1.5 * swing(seconds, 0.047), -2.8 * weight],
      chest: [-1 * breath, 0, 0],
      leftShoulder: [0, 0, 1.2 * breath],
      rightShoulder: [0, 0, -1.2 * breath],
      head: [1.2 * breath + 1.5 * swing(seconds, 0.083), 4 * swing(seconds, 0.059), 1.6 * weight],
    },
    left: arm(1),
    right: arm(-1),
    face: { blink: blink(seconds) },
  };
}
