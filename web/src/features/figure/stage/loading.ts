import { type VRM, VRMLoaderPlugin, VRMMetaLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { type VRMAnimation, VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { LoadingManager, TextureLoader } from "three";
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { readAnswer, unreachable } from "@/api/client";

/** The server refuses a file that names an address. This holds even if one got past it. */
function embeddedOnly(address: string) {
  if (!address.startsWith("blob:")) throw new Error("The file names an address, which is never fetched.");
  return address;
}

async function load(id: string, signal: AbortSignal, plugin: (parser: GLTFParser) => GLTFLoaderPlugin) {
  const answer = await fetch(`/api/v1/figures/${encodeURIComponent(id)}`, { signal }).catch(() => {
    throw unreachable();
  });
  if (!answer.ok) readAnswer(answer.status, await answer.text());
  const manager = new LoadingManager().setURLModifier(embeddedOnly);
  const loader = new GLTFLoader(manager).register((parser) => {
    // The default one would `fetch` each blob, and the page's policy admits blobs only as images.
    parser.textureLoader = new TextureLoader(manager);
    return plugin(parser);
  });
  return (await loader.parseAsync(await answer.arrayBuffer(), "")).userData;
}

export async function loadModel(id: string, signal: AbortSignal): Promise<VRM> {
  const { vrm } = await load(id, signal, (parser) => {
    // Whatever its licence is, the app shows it and leaves the choice to people.
    const acceptLicenseUrls = [parser.json.extensions?.VRMC_vrm?.meta?.licenseUrl];
    return new VRMLoaderPlugin(parser, {
      metaPlugin: new VRMMetaLoaderPlugin(parser, { acceptLicenseUrls }),
    });
  });
  VRMUtils.removeUnnecessaryVertices(vrm.scene);
  VRMUtils.combineSkeletons(vrm.scene);
  VRMUtils.rotateVRM0(vrm);
  return vrm;
}

export async function loadMotion(id: string, signal: AbortSignal): Promise<VRMAnimation> {
  return (await load(id, signal, (parser) => new VRMAnimationLoaderPlugin(parser))).vrmAnimations[0];
}
