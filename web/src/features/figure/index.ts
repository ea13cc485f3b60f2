// The first screen imports this, so all of it is lazy.
import { lazy } from "react";

export const RoomFigure = lazy(async () => ({ default: (await import("./RoomFigure")).RoomFigure }));
