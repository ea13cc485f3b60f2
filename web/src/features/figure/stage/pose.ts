// Poses are written for VRM 1, in which a model faces +Z with its left arm along +X. Angles are in degrees.
import type { VRMHumanBoneName } from "@pixiv/three-vrm";

export type Triple = readonly [number, number, number];

/** Each is out from the body, up and forward, so that one description serves either arm. */
export interface Arm {
  /** Where the wrist is, from the shoulder, in lengths of the arm. */
  wrist: Triple;
  /** Measures the wrist's first number from the middle of the body, however broad that is. */
  centred?: boolean;
  /** Where the elbow points. */
  elbow: Triple;
  /** Where the palm faces. */
  palm: Triple;
  /** Where the fingers point, if not on along the forearm. */
  fingers?: Triple;
  /** From flat, 0, to a fist, 1. */
  curl?: number;
}

export interface Pose {
  /** For the trunk and the head: leaning forward, turning to its left, and tilting to its right. */
  turns?: Partial<Record<VRMHumanBoneName, Triple>>;
  /** How far the hips move, in lengths of the leg. */
  hips?: Triple;
  left?: Arm;
  right?: Arm;
  /** The weights of expressions. Those that a model lacks are left out. */
  face?: Record<string, number>;
}

/** Between -1 and 1, `rate` times a second. */
export const swing = (seconds: number, rate: number) => Math.sin(seconds * rate * 2 * Math.PI);

/** From 0 to 1 and back, `rate` times a second. */
export const pulse = (seconds: number, rate: number) => Math.sin(seconds * rate * Math.PI) ** 2;
