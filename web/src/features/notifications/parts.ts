export { Listener } from "./Listener";
export { Offer } from "./Offer";
export { RoomLevel } from "./RoomLevel";
