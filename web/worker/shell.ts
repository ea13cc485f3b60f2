// Keeps the app's own files. It leaves every other request alone: no answer of the API, and nobody's file.
declare const self: ServiceWorkerGlobalScope;
/** Filled in by scripts/build.js. */
declare const BUILD: { id: string; entry: string; files: string[] };

const PREFIX = "crewroom.app.";
const CACHE = PREFIX + BUILD.id;
const PAGE = "/index.html";
// Tabs that were opened before an upgrade go on loading the parts of their own build.
const EARLIER_BUILDS_KEPT = 2;
const PATIENCE_MS = 3000;
const NOT_A_PAGE = /^\/(api|oauth|mcp|assets|\.well-known|livez|healthz|readyz|metrics)(\/|$)/;

// The server marks its own answers, and a proxy's or a captive portal's page must not be kept in their place.
const isGenuine = (response: Response) => response.ok && response.headers.has("x-request-id");
/** Its name holds its hash, so any build's copy will do. */
const isAsset = (path: string) => path.startsWith("/assets/");

async function download(path: string): Promise<Response> {
  const response = (isAsset(path) && (await caches.match(path))) || (await fetch(path));
  // During an upgrade, another node may answer with another build.
  const fits = path !== PAGE || (await response.clone().text()).includes(BUILD.entry);
  if (!isGenuine(response) || !fits) throw new Error(`${path} is not this build's.`);
  return response;
}

/** All or nothing. After a failure the earlier build stays, and the browser tries again. */
async function install() {
  const isNew = !(await caches.has(CACHE));
  const cache = await caches.open(CACHE);
  const left = [...BUILD.files];
  // Two at a time, which leaves the page its connections.
  async function work() {
    for (let path = left.pop(); path; path = left.pop()) await cache.put(path, await download(path));
  }
  await Promise.all([work(), work()]).catch(async (error) => {
    if (isNew) await caches.delete(CACHE);
    throw error;
  });
  await self.skipWaiting();
}

async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(earlier.slice(0, -EARLIER_BUILDS_KEPT).map((name) => caches.delete(name)));
  await self.clients.claim();
  for (const tab of await self.clients.matchAll()) tab.postMessage({ entry: BUILD.entry });
}

/** The server's, so that a reload always brings the newest build. Ours if it is away, failing or slow. */
async function serverFirst(request: Request, path: string): Promise<Response> {
  const asked = fetch(request);
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([asked.catch(() => undefined), late]);
  if (answer && answer.status < 500) return answer;
  return (await caches.match(path, { cacheName: CACHE })) ?? asked;
}

const kept = async (request: Request, path: string) =>
  (await caches.match(path, { cacheName: CACHE })) ?? fetch(request);

/** The heavy parts are kept only once they have been used. */
async function asset(event: FetchEvent, path: string): Promise<Response> {
  const known = await caches.match(path);
  if (known) return known;
  const response = await fetch(event.request);
  if (isGenuine(response)) {
    const copy = response.clone();
    event.waitUntil(caches.open(CACHE).then((cache) => cache.put(path, copy)));
  }
  return response;
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return;
  if (isAsset(pathname)) event.respondWith(asset(event, pathname));
  else if (BUILD.files.includes(pathname)) event.respondWith(kept(request, pathname));
  else if (request.mode === "navigate" && !NOT_A_PAGE.test(pathname))
    event.respondWith(serverFirst(request, PAGE));
});

export {};
