// The one way into three.js. Import it only with `import()`, so that it is fetched when a figure is shown.
import { type VRM, VRMUtils } from "@pixiv/three-vrm";
import {
  AmbientLight,
  Box3,
  DirectionalLight,
  MathUtils,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from "three";
import { Actor } from "./actor";
import { loadModel, loadMotion } from "./loading";

const FIELD_DEGREES = 20;
// A little under a thirtieth of a second, so that every second frame of 60 is drawn. It runs all day.
const FRAME_MS = 28;
// On a slow machine a gesture takes longer, and is not skipped.
const LONGEST_STEP = 0.1;

export async function openStage(canvas: HTMLCanvasElement, model: string, signal: AbortSignal) {
  const vrm = await loadModel(model, signal);
  signal.throwIfAborted();
  return new Stage(canvas, vrm, signal);
}

export class Stage {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_DEGREES);
  private readonly reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  private readonly actor: Actor;
  private readonly bounds: Box3;
  private readonly vrm: VRM;
  private readonly signal: AbortSignal;
  private closeUp = false;
  private frame = 0;
  private drawnAt = 0;

  /** It runs until `signal` aborts. */
  constructor(canvas: HTMLCanvasElement, vrm: VRM, signal: AbortSignal) {
    this.vrm = vrm;
    this.signal = signal;
    this.renderer = new WebGLRenderer({ canvas, alpha: true, antialias: true, powerPreference: "low-power" });
    const sun = new DirectionalLight(0xffffff, 2.2);
    sun.position.set(0.6, 1, 1.6);
    this.scene.add(vrm.scene, sun, new AmbientLight(0xffffff, 0.9));
    this.scene.updateMatrixWorld();
    this.bounds = new Box3().setFromObject(vrm.scene, true);
    // A skin's bounds are those of the T-pose, which a gesture leaves.
    vrm.scene.traverse((object) => {
      object.frustumCulled = false;
    });
    if (vrm.lookAt) vrm.lookAt.target = this.camera;
    this.actor = new Actor(vrm);
    this.actor.step(0, true);
    vrm.update(0);
    vrm.springBoneManager?.reset();

    const resizing = new ResizeObserver(() => this.fit());
    resizing.observe(canvas);
    document.addEventListener("visibilitychange", this.wake, { signal });
    this.reducedMotion.addEventListener("change", this.wake, { signal });
    canvas.addEventListener("webglcontextrestored", this.wake, { signal });
    signal.addEventListener("abort", () => {
      cancelAnimationFrame(this.frame);
      resizing.disconnect();
      VRMUtils.deepDispose(vrm.scene);
      this.renderer.dispose();
      this.renderer.forceContextLoss();
    });
  }

  gesture(name: string, atOnce: boolean) {
    this.cue(() => this.actor.play(name, atOnce));
  }

  async perform(motion: string, atOnce: boolean) {
    const animation = await loadMotion(motion, this.signal);
    this.cue(() => this.actor.play(animation, atOnce));
  }

  show(expression: string) {
    this.cue(() => this.actor.show(expression));
  }

  talk(seconds: number) {
    this.cue(() => this.actor.talk(seconds));
  }

  zoom(closeUp: boolean) {
    this.closeUp = closeUp;
    this.fit();
  }

  /** What happens while nobody can see it is not saved up. */
  private cue(act: () => void) {
    if (!document.hidden) act();
    this.wake();
  }

  private fit() {
    const { clientWidth: width, clientHeight: height } = this.renderer.domElement;
    if (!width || !height || this.signal.aborted) return;
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    const { min, max } = this.bounds;
    const tall = max.y - min.y;
    // With room for raised arms.
    const [from, to, across] = this.closeUp ? [0.48, 1.1, 0.56] : [-0.04, 1.2, 0.86];
    const shown = tall * Math.max(to - from, (across * height) / width);
    const distance = shown / 2 / Math.tan((FIELD_DEGREES / 2) * MathUtils.DEG2RAD);
    this.camera.position.set(
      0,
      min.y + (this.closeUp ? tall * to - shown / 2 : tall * from + shown / 2),
      distance,
    );
    Object.assign(this.camera, { aspect: width / height, near: distance / 10, far: distance * 10 });
    this.camera.updateProjectionMatrix();
    // Resizing clears the canvas, which would flicker until the next frame.
    this.renderer.render(this.scene, this.camera);
    this.wake();
  }

  private readonly wake = () => {
    if (!this.frame && !document.hidden && !this.signal.aborted)
      this.frame = requestAnimationFrame(this.draw);
  };

  private readonly draw = (now: number) => {
    this.frame = 0;
    if (now - this.drawnAt < FRAME_MS) return this.wake();
    const seconds = Math.min((now - this.drawnAt) / 1000, LONGEST_STEP);
    const calm = this.reducedMotion.matches;
    this.drawnAt = now;
    this.actor.step(seconds, calm);
    // Hair and clothes swing only as time passes.
    this.vrm.update(calm ? 0 : seconds);
    this.renderer.render(this.scene, this.camera);
    if (!calm || this.actor.busy) this.wake();
  };
}
