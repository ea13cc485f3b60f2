export { ComputerPicker } from "./ComputerPicker";
export { ComputerAsleep, Engines, NoSandbox } from "./Engines";
export { FolderForm, FolderPicker } from "./FolderForm";
export { RoomFolder } from "./RoomFolder";
export {
  BUILT_IN,
  computerName,
  engineName,
  engineProblem,
  engineTitle,
  isReady,
  isStuck,
  POD,
  useComputer,
  useComputers,
  useHasPods,
  usePlaces,
  useVendorEngines,
} from "./state";
