import { type Arm, type Pose, pulse, swing } from "./pose";

export interface Gesture {
  seconds: number;
  /** The moment that shows it best, for someone who asks for reduced motion. */
  still: number;
  at(seconds: number): Pose;
}

const VOWELS = ["aa", "ih", "oh", "ee", "aa", "ou", "aa"];
const SYLLABLES_A_SECOND = 5;

const both = (arm: Arm) => ({ left: arm, right: arm });

/** The mouth and head alone, which go on during any gesture. `vowels` are those that the model has. */
export function speech(seconds: number, vowels = VOWELS): Pose {
  const syllable = Math.floor(seconds * SYLLABLES_A_SECOND);
  const open = pulse(seconds, SYLLABLES_A_SECOND) * (0.75 + 0.25 * Math.cos(syllable * 2.4));
  const vowel = vowels[syllable % vowels.length];
  return {
    turns: {
      head: [2.5 * swing(seconds, 1.1), 3 * swing(seconds, 0.37), 0],
      jaw: [vowel ? 0 : 12 * open, 0, 0],
    },
    face: vowel ? { [vowel]: open } : {},
  };
}

export const vowelsIn = (expressions: string[]) => VOWELS.filter((vowel) => expressions.includes(vowel));

/** The hands of someone who is explaining. */
export function explaining(seconds: number): Pose {
  const arm = (beat: number, height: number): Arm => ({
    wrist: [0.24 + 0.07 * beat, height + 0.07 * beat, 0.5],
    elbow: [0.3, -1, -0.6],
    palm: [-0.7, 1, 0.1],
    curl: 0.15,
  });
  return { left: arm(swing(seconds, 0.45), -0.62), right: arm(swing(seconds + 0.3, 0.8), -0.4) };
}

// The server has the same names, and says which of them a model can do.
export const GESTURES = new Map<string, Gesture>(
  Object.entries({
    talk: { seconds: 3, still: 0.1, at: explaining },
    nod: {
      seconds: 1.7,
      still: 0.85,
      at: (t) => ({ turns: { head: [24 * pulse(t, 1.76) - 4, 0, 0], neck: [9 * pulse(t, 1.76), 0, 0] } }),
    },
    shake: {
      seconds: 1.9,
      still: 0.8,
      at: (t) => ({ turns: { head: [4, 28 * swing(t, 1.58), 0], neck: [0, 8 * swing(t, 1.58), 0] } }),
    },
    greet: {
      seconds: 2.2,
      still: 1.1,
      at: (t) => ({
        turns: { spine: [7 * pulse(t, 0.45), 0, 0], head: [10 * pulse(t, 0.45), 0, -9] },
        right: { wrist: [0.26, 0, 0.36], elbow: [0.3, -1, 0], palm: [0, 0, 1], fingers: [0.15, 1, 0] },
        face: { happy: 0.7 },
      }),
    },
    wave: {
      seconds: 2.8,
      still: 1.1,
      at(t) {
        const side = swing(t, 2);
        return {
          turns: { spine: [0, 0, -3], head: [0, 0, 7] },
          right: {
            wrist: [0.5 + 0.2 * side, 0.52 - 0.03 * side, 0.2],
            elbow: [1, -0.7, 0],
            palm: [0, 0, 1],
            fingers: [0.1 + 0.6 * side, 1, 0],
          },
          face: { happy: 0.6 },
        };
      },
    },
    shrug: {
      seconds: 2,
      still: 1,
      at: (t) => ({
        turns: {
          leftShoulder: [0, 0, 24 * pulse(t, 0.5)],
          rightShoulder: [0, 0, -24 * pulse(t, 0.5)],
          head: [-3, 0, 12],
        },
        ...both({
          wrist: [0.32, -0.56, 0.34],
          elbow: [-0.4, -1, -0.3],
          palm: [0, 1, 0.2],
          fingers: [1, -0.3, 0.4],
        }),
      }),
    },
    bow: {
      seconds: 2.8,
      still: 1.4,
      at(t) {
        const depth = Math.min(1, 1.25 * pulse(t, 1 / 2.8));
        return {
          hips: [0.03 * depth, 0, -0.06 * depth],
          turns: {
            // Seen from straight ahead, a bow looks like shrinking.
            hips: [28 * depth, -28 * depth, 0],
            leftUpperLeg: [-32 * depth, 0, 0],
            rightUpperLeg: [-32 * depth, 0, 0],
            leftFoot: [4 * depth, 0, 0],
            rightFoot: [4 * depth, 0, 0],
            spine: [20 * depth, 0, 0],
            head: [12 * depth, 0, 0],
          },
          ...both({ wrist: [0.02, -0.88, 0.28 + 0.08 * depth], elbow: [1, 0, -0.6], palm: [-0.3, 0, -1] }),
          face: { blink: depth },
        };
      },
    },
    clap: {
      seconds: 2.8,
      still: 1,
      at(t) {
        const apart = Math.abs(swing(t, 1.5));
        return {
          turns: { head: [-3, 0, 4] },
          ...both({
            centred: true,
            wrist: [0.04 + 0.2 * apart, -0.25, 0.52],
            elbow: [0.8, -1, -0.2],
            palm: [-1, 0, 0],
            fingers: [0.25 * apart - 0.05, 1, 0.6],
          }),
          face: { happy: 0.8 },
        };
      },
    },
    celebrate: {
      seconds: 2.8,
      still: 1,
      at(t) {
        const up = Math.abs(swing(t, 0.75));
        const bend = 30 * (1 - up) ** 2;
        const leg = { upper: [-bend, 0, 0], lower: [2 * bend, 0, 0] } as const;
        return {
          hips: [0, 0.09 * up ** 2 - (1 - Math.cos((bend * Math.PI) / 180)), 0],
          turns: {
            leftUpperLeg: leg.upper,
            rightUpperLeg: leg.upper,
            leftLowerLeg: leg.lower,
            rightLowerLeg: leg.lower,
            leftFoot: leg.upper,
            rightFoot: leg.upper,
            spine: [-5 * up, 0, 0],
            head: [-10, 0, 0],
          },
          ...both({ wrist: [0.5, 0.45 + 0.38 * up, 0.12], elbow: [1, -0.5, 0], palm: [-0.4, 0, 1], curl: 1 }),
          face: { happy: 1 },
        };
      },
    },
    sad: {
      seconds: 3.6,
      still: 1.8,
      at: (t) => ({
        turns: {
          spine: [9 + 3 * pulse(t, 0.55), 0, 0],
          chest: [5, 0, 0],
          head: [17, 7 * swing(t, 0.5), 7],
          leftShoulder: [0, -12, -11],
          rightShoulder: [0, 12, 11],
        },
        ...both({ wrist: [0.2, -0.94, 0.2], elbow: [0.4, 0, -1], palm: [-0.6, 0, -1], curl: 0.35 }),
        face: { sad: 1 },
      }),
    },
  } satisfies Record<string, Gesture>),
);
