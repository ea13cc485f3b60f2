// All of working offline that the first screen holds. The rest arrives once the service worker has it.
import { lazy, Suspense } from "react";
import { create } from "zustand";
import { onReconnect, queryClient, type Session } from "@/api";
import { useConnection } from "@/api/connection";
import { useOutbox } from "@/features/history";
import { isPoppedOut } from "@/lib/windows";

const PATIENCE_MS = 2500;
const workers: ServiceWorkerContainer | undefined = navigator.serviceWorker;
const parts = () => import("./parts");

export const useInstalling = create<{ ready?: boolean; offer?: Event & { prompt(): Promise<unknown> } }>(
  () => ({}),
);
addEventListener("beforeinstallprompt", (offer) => {
  offer.preventDefault();
  useInstalling.setState({ offer: offer as never });
});

/** Call it once, when someone is signed in. */
export function prepareForOffline() {
  if (!workers || isPoppedOut || import.meta.env.DEV) return;
  // It looks for a newer build too, and an upgrade always breaks the socket.
  onReconnect(() =>
    workers
      .register("/service-worker.js")
      .then((registration) => registration?.update())
      .catch(console.warn),
  );
  workers.addEventListener("message", ({ data: { entry } }) => {
    if (entry) useConnection.setState({ replaced: !document.querySelector(`script[src="${entry}"]`) });
  });
  workers.ready
    .then(parts)
    .then(({ keepCopy }) => {
      keepCopy();
      useInstalling.setState({ ready: true });
    })
    .catch(console.warn);
}

/** The server's answer. If that fails or is slow, the app opens on its copy, if it has one. */
export async function orSaved(asked: Promise<Session>): Promise<Session> {
  if (!workers?.controller) return asked;
  const answer = await new Promise<Session | undefined>((resolve, reject) => {
    asked.then(resolve, reject);
    setTimeout(resolve, PATIENCE_MS);
    const stop = queryClient.getQueryCache().subscribe(({ query: { state } }) => {
      if (state.fetchFailureReason?.temporary) resolve(undefined);
    });
    asked.then(stop, stop);
  });
  return answer ?? (await (await parts()).restore()) ?? asked;
}

const Refused = lazy(async () => ({ default: (await parts()).RefusedBanner }));
const Install = lazy(async () => ({ default: (await parts()).InstallBanner }));

export function OfflineBanners() {
  const refused = useOutbox((all) => all.some(({ refusal }) => refusal));
  const { ready } = useInstalling();
  return (
    <Suspense>
      {refused && <Refused />}
      {ready && <Install />}
    </Suspense>
  );
}
