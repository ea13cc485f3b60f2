// The service worker. It handles no fetch, so every request goes straight to the network.
import "./notifications";

declare const self: ServiceWorkerGlobalScope;

self.addEventListener("install", () => self.skipWaiting());
