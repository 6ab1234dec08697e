// Serves one release of the site, with or without a network. Files are kept under their hashes, so the next release
// downloads only what has changed.

importScripts("release.js");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ROOT = worker.registration.scope;
// Sites on one host share its caches.
const CACHE = `askwright-1 ${ROOT}`;
const PAGE = "index.html";
const TRIES = 3;
const FIRST_PAUSE_MS = 500;

/** @type {Map<string, Promise<Response>>} */
const downloads = new Map();
/** The files that have arrived, and are being checked and stored. @type {Map<string, Promise<unknown>>} */
const arrivals = new Map();

/** @param {string} path */
const keyOf = (path) => `${ROOT}sha256/${RELEASE.files[path]}`;
/** The model worker fetches these itself, shows their progress, and checks them. @param {string} path */
const isModelData = (path) => path.startsWith("models/") && !path.endsWith(".json");

/** @param {string} path @param {Blob} body */
async function isWhole(path, body) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", await body.arrayBuffer()));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("") === RELEASE.files[path];
}

/** @param {string} path */
const kept = (path) => caches.match(keyOf(path), { cacheName: CACHE }).catch(() => undefined);

/** @param {string} path @param {Response} response */
async function keep(path, response) {
  const stored = store(path, await response.blob()).finally(() => arrivals.delete(path));
  arrivals.set(path, stored.catch(() => undefined));
  return stored;
}

/** Rejects bytes that are not this release's. @param {string} path @param {Blob} body */
async function store(path, body) {
  if (!(await isWhole(path, body))) throw new Error(`${path} is damaged, or is from another release`);
  const whole = new Response(body, { headers: { "content-type": body.type } });
  // With a full disk the site still works while it is online.
  await caches.open(CACHE).then((cache) => cache.put(keyOf(path), whole.clone())).catch(console.warn);
  return whole;
}

/** @param {string} path */
async function download(path) {
  for (let tried = 0; ; tried++) {
    try {
      return await keep(path, await fetch(path === PAGE ? ROOT : path, { cache: tried ? "reload" : "force-cache" }));
    } catch (fault) {
      if (tried + 1 === TRIES) throw fault;
      await new Promise((resume) => setTimeout(resume, FIRST_PAUSE_MS * tried));
    }
  }
}

/** @param {string} path */
async function obtain(path) {
  const copy = await kept(path);
  if (copy) return copy;
  const pending = downloads.get(path) ?? download(path).finally(() => downloads.delete(path));
  downloads.set(path, pending);
  return (await pending).clone();
}

/** If the page was not kept and the host has another, this release is of no more use. @param {Request} request */
async function pageOrFreshStart(request) {
  try {
    return await obtain(PAGE);
  } catch {
    await fetch(ROOT, { cache: "reload" });
    await worker.registration.unregister();
    return Response.redirect(request.url);
  }
}

/** Passes a download on as it arrives. @param {string} path @param {FetchEvent} event */
async function stream(path, event) {
  // The model worker keeps no bytes, and may ask again for a file that it has only just had.
  await arrivals.get(path);
  const copy = await kept(path);
  // The model worker asks to reload what it has found damaged.
  if (copy && (event.request.cache !== "reload" || (await isWhole(path, await copy.clone().blob())))) return copy;
  const response = await fetch(event.request);
  event.waitUntil(keep(path, response.clone()).then(tellIfReady).catch(console.warn));
  return response;
}

/** The files that offline use needs. A model that must be chosen is left until it is asked for. */
async function essentials() {
  /** @type {{models?: {folder: string, choice?: string}[], better?: string}} */
  const index = await (await obtain("models/index.json")).json();
  // Version 1 of the index has no list, and names its one optional model.
  const models = index.models ?? [{ folder: index.better, choice: "better" }];
  const required = models.filter(({ choice }) => !choice).map(({ folder }) => folder);
  const optional = models.map(({ folder }) => folder).filter((folder) => !required.includes(folder));
  /** @param {string} path */
  const isOptional = (path) => isModelData(path) && optional.some((folder) => path.startsWith(`models/${folder}/`));
  return Object.keys(RELEASE.files).filter((path) => !isOptional(path));
}

/** An update must work offline from its first start. */
async function fetchUpdate() {
  for (const path of await essentials()) await obtain(path);
}

/** Tells the open tabs if all that offline use needs is kept. */
async function tellIfReady() {
  const copies = await Promise.all((await essentials()).map(kept));
  if (!copies.every(Boolean)) return;
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  for (const tab of tabs) if (tab.url.startsWith(ROOT)) tab.postMessage("ready");
}

async function dropOtherReleases() {
  const [cache, wanted] = [await caches.open(CACHE), new Set(Object.keys(RELEASE.files).map(keyOf))];
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
}

// A first visit waits for this worker, so it installs at once, and keeps the files as they pass.
worker.addEventListener("install", (event) => worker.registration.active && event.waitUntil(fetchUpdate()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases().finally(() => worker.clients.claim())));

worker.addEventListener("message", (event) => {
  if (event.data === "update") worker.skipWaiting();
  if (event.data === "keep") {
    const obtained = Object.keys(RELEASE.files).filter((path) => !isModelData(path)).map(obtain);
    event.waitUntil(Promise.allSettled(obtained).then(tellIfReady).catch(console.warn));
  }
});

worker.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  const path = address.slice(ROOT.length) || PAGE;
  if (event.request.method !== "GET" || !address.startsWith(ROOT) || !Object.hasOwn(RELEASE.files, path)) return;
  if (path === PAGE && event.request.mode === "navigate") event.respondWith(pageOrFreshStart(event.request));
  else event.respondWith(isModelData(path) ? stream(path, event) : obtain(path));
});
