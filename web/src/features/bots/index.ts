export { Bots } from "./Bots";
