import { useCallback, useEffect, useState } from "react";
import { onReconnect } from "@/api";
import { isOffline } from "@/api/connection";
import { keepWhileShown, load, stretchOf, surrounds } from "@/features/history";
import type { Lane } from "@/lib/lane";
import type { Start } from "./MessageList";

/** Loads what a start needs. Each arrival has its own number, so that the list opens afresh. */
export function useArrival(lane: Lane, first: Start) {
  const isLoaded = useCallback(
    (start: Start) => {
      const stretch = stretchOf(lane);
      if (!stretch) return false;
      // Offline, the end that is here is better than a start that cannot be fetched.
      if (isOffline() && !stretch.newer) return true;
      return start.at === "end" ? !stretch.newer : surrounds(stretch, start.seq);
    },
    [lane],
  );
  const [trip, setTrip] = useState<{ start: Start; number: number; ready: boolean; error?: unknown }>(() => ({
    start: first,
    number: 0,
    ready: isLoaded(first),
  }));
  const go = useCallback(
    (start: Start) => setTrip(({ number }) => ({ start, number: number + 1, ready: isLoaded(start) })),
    [isLoaded],
  );

  useEffect(() => keepWhileShown(lane), [lane]);
  useEffect(() => {
    if (trip.ready || trip.error) return;
    const end = (outcome: Partial<typeof trip>) =>
      setTrip((now) => (now === trip ? { ...trip, ...outcome } : now));
    load(lane, trip.start.at === "end" ? undefined : trip.start.seq).then(
      () => end({ ready: true }),
      (error) => end(isLoaded(trip.start) ? { ready: true } : { error }),
    );
  }, [lane, trip, isLoaded]);

  useEffect(() => (trip.error ? onReconnect(() => go(trip.start)) : undefined), [trip, go]);
  return { ...trip, go };
}
