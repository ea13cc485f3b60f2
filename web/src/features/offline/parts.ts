export { restore } from "./copy";
export { InstallBanner } from "./InstallBanner";
export { keepCopy } from "./keeping";
export { RefusedBanner } from "./RefusedBanner";
