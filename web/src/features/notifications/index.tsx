import { lazy, Suspense } from "react";
import type { RoomView } from "@/api";

const parts = () => import("./parts");
const LazyListener = lazy(async () => ({ default: (await parts()).Listener }));
const LazyOffer = lazy(async () => ({ default: (await parts()).Offer }));
const LazyRoomLevel = lazy(async () => ({ default: (await parts()).RoomLevel }));

export const NotificationListener = () => (
  <Suspense>
    <LazyListener />
  </Suspense>
);

export const NotificationOffer = () => (
  <Suspense>
    <LazyOffer />
  </Suspense>
);

export const RoomBell = ({ room }: { room: RoomView }) => (
  <Suspense fallback={<span className="size-7 touch:size-11 shrink-0" />}>
    <LazyRoomLevel room={room} />
  </Suspense>
);
