// Lays poses and imported motions over one another, on a model of either VRM version.
import type { VRM, VRMHumanBoneName } from "@pixiv/three-vrm";
import type { VRMAnimation } from "@pixiv/three-vrm-animation";
import { Euler, type KeyframeTrack, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { Arm, Pose, Triple } from "./pose";

const FINGERS = ["Index", "Middle", "Ring", "Little"] as const;
const JOINTS = ["Proximal", "Intermediate", "Distal"] as const;
const FIST_DEGREES = 80;

const vector = (triple: Triple) => new Vector3(...triple);
const { degToRad } = MathUtils;
const turn = ([x, y, z]: Triple) =>
  new Quaternion().setFromEuler(new Euler(degToRad(x), degToRad(y), degToRad(z), "YXZ"));

/** The rotation that takes +X to `along`, and +Y as near to `up` as that allows. */
function facing(along: Vector3, up: Vector3) {
  const x = along.clone().normalize();
  const z = x.clone().cross(up).normalize();
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, z.clone().cross(x), z));
}

/** What a track holds at any moment. */
export type Sampler = (seconds: number) => ArrayLike<number>;

function samplerOf(track: KeyframeTrack): Sampler {
  const interpolant = (
    track as KeyframeTrack & { createInterpolant(): { evaluate: Sampler } }
  ).createInterpolant();
  return (seconds) => interpolant.evaluate(seconds);
}

export class Body {
  private readonly rotations = new Map<VRMHumanBoneName, Quaternion>();
  private readonly face = new Map<string, number>();
  private readonly hips = new Vector3();
  private readonly restingHips: Vector3;
  private readonly upperArm: number;
  private readonly lowerArm: number;
  private readonly halfBreadth: number;
  private readonly leg: number;
  private readonly vrm: VRM;

  constructor(vrm: VRM) {
    this.vrm = vrm;
    const place = (bone: VRMHumanBoneName) =>
      vrm.humanoid.getNormalizedBoneNode(bone)?.getWorldPosition(new Vector3()) ?? new Vector3();
    const between = (a: VRMHumanBoneName, b: VRMHumanBoneName) => place(a).distanceTo(place(b)) || 0.001;
    this.upperArm = between("leftUpperArm", "leftLowerArm");
    this.lowerArm = between("leftLowerArm", "leftHand");
    this.halfBreadth = between("leftUpperArm", "rightUpperArm") / 2;
    this.leg = between("leftUpperLeg", "leftFoot");
    this.restingHips = new Vector3().fromArray(vrm.humanoid.normalizedRestPose.hips?.position ?? [0, 0, 0]);
  }

  /** Turns add to what is there. An arm takes the place of what is there. */
  add(pose: Pose, weight: number) {
    for (const [bone, angles] of Object.entries(pose.turns ?? {}))
      this.rotation(bone as VRMHumanBoneName).multiply(new Quaternion().slerp(turn(angles), weight));
    if (pose.hips) this.hips.addScaledVector(vector(pose.hips), this.leg * weight);
    for (const side of ["left", "right"] as const) {
      const arm = pose[side];
      for (const [part, { x, y, z, w }] of arm ? this.reach(arm) : []) {
        const mirrored = side === "left" ? new Quaternion(x, y, z, w) : new Quaternion(x, -y, -z, w);
        this.rotation(`${side}${part}` as VRMHumanBoneName).slerp(mirrored, weight);
      }
    }
    for (const [name, value] of Object.entries(pose.face ?? {})) this.show(name, value * weight);
  }

  /** A function that lays a moment of the motion over the bones that it moves. */
  performer({ humanoidTracks, expressionTracks, restHipsPosition }: VRMAnimation) {
    const sampled = <Name>(tracks: Iterable<[Name, KeyframeTrack]>) =>
      [...tracks].map(([name, track]) => [name, samplerOf(track)] as const);
    const rotations = sampled(humanoidTracks.rotation);
    const moves = restHipsPosition.y > 0 ? sampled(humanoidTracks.translation) : [];
    const faces = sampled([...expressionTracks.preset, ...expressionTracks.custom]);
    return (seconds: number, weight: number) => {
      for (const [bone, at] of rotations)
        this.rotation(bone).slerp(new Quaternion().fromArray(Array.from(at(seconds))).normalize(), weight);
      for (const [, at] of moves) {
        const moved = new Vector3().fromArray(at(seconds)).sub(restHipsPosition);
        this.hips.lerp(moved.multiplyScalar(this.restingHips.y / restHipsPosition.y), weight);
      }
      for (const [name, at] of faces) this.show(name, (at(seconds)[0] ?? 0) * weight);
    };
  }

  show(expression: string, weight: number) {
    this.face.set(expression, Math.max(this.face.get(expression) ?? 0, weight));
  }

  /** Hands the model what has been added, and starts afresh. */
  apply() {
    const { humanoid, expressionManager, meta } = this.vrm;
    // VRM 0 faces -Z: half a turn about Y.
    const flip = meta.metaVersion === "0" ? -1 : 1;
    humanoid.resetNormalizedPose();
    for (const [bone, { x, y, z, w }] of this.rotations)
      humanoid.getNormalizedBoneNode(bone)?.quaternion.set(x * flip, y, z * flip, w);
    this.hips.multiply(vector([flip, 1, flip]));
    humanoid.getNormalizedBoneNode("hips")?.position.addVectors(this.restingHips, this.hips);
    // A smile narrows the eyes already, and a blink on top of it would push the lids through the cheeks.
    this.face.set("blink", (this.face.get("blink") ?? 0) * (1 - (this.face.get("happy") ?? 0)));
    for (const each of expressionManager?.expressions ?? [])
      each.weight = MathUtils.clamp(this.face.get(each.expressionName) ?? 0, 0, 1);
    this.rotations.clear();
    this.face.clear();
    this.hips.set(0, 0, 0);
  }

  private rotation(bone: VRMHumanBoneName) {
    const rotation = this.rotations.get(bone) ?? new Quaternion();
    this.rotations.set(bone, rotation);
    return rotation;
  }

  /** The left arm's rotations that put its wrist in place, so that hands meet whatever the proportions. */
  private reach(arm: Arm): [string, Quaternion][] {
    const { upperArm: a, lowerArm: b } = this;
    const wrist = vector(arm.wrist).multiplyScalar(a + b);
    if (arm.centred) wrist.x -= this.halfBreadth;
    wrist.clampLength(Math.abs(a - b) + 0.01 * (a + b), 0.995 * (a + b));
    const distance = wrist.length();
    const toward = wrist.clone().normalize();
    const aside = vector(arm.elbow).projectOnPlane(toward).normalize();
    const along = (a * a - b * b + distance * distance) / (2 * distance);
    const elbow = toward
      .multiplyScalar(along)
      .addScaledVector(aside, Math.sqrt(Math.max(0, a * a - along * along)));
    const forearm = wrist.sub(elbow);

    // In the T-pose the elbow's hinge is along Y, and the palm faces down.
    const hinge = forearm.clone().cross(elbow);
    const upper = facing(elbow, hinge);
    const lower = facing(forearm, hinge);
    const hand = facing(arm.fingers ? vector(arm.fingers) : forearm, vector(arm.palm).negate());
    // The forearm takes half of the twist, or the skin of the wrist would wring.
    const { x, w } = lower.clone().invert().multiply(hand);
    lower.multiply(new Quaternion().slerp(new Quaternion(x, 0, 0, w).normalize(), 0.5));

    const curl = turn([0, 0, -FIST_DEGREES * (arm.curl ?? 0)]);
    const thumb = turn([0, 45 * (arm.curl ?? 0), 0]);
    return [
      ["UpperArm", upper],
      ["LowerArm", upper.clone().invert().multiply(lower)],
      ["Hand", lower.clone().invert().multiply(hand)],
      ["ThumbProximal", thumb],
      ["ThumbDistal", thumb],
      ...FINGERS.flatMap((finger) => JOINTS.map((joint): [string, Quaternion] => [finger + joint, curl])),
    ];
  }
}
