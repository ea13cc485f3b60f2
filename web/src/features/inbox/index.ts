export { useNeedsMeCount } from "./state";
