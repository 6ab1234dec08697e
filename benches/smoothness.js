// Types into a quiz while it is written, and again when it is whole. Usage: smoothness.js READING COUNT

import { readFile } from "node:fs/promises";
import { openApp } from "../tests/browser/app.js";

const TYPED = "Typed at ten letters a second. ";

const [reading, count] = process.argv.slice(2);
/** @type {(() => Promise<void>)[]} */
const cleanUps = [];
const app = await openApp({ after: cleanUps.push.bind(cleanUps) }, { query: "?device=cpu" });
try {
  await app.runningOn();
  await app.reading.fill(await readFile(reading, "utf8"));
  await app.saved();
  await app.page.evaluate(watchMainThread);
  await app.start(undefined, count);
  await typeIn(app.field("Question").first());
  await app.idle();
  if ((await app.items.count()) !== Number(count)) throw new Error("the reading gave too few questions");
  await app.button("Ask for more").click();
  await typeIn(app.field("Question").last());
  await app.select(0, 0);
  await typeIn(app.reading);
  await app.saved();
  console.log(JSON.stringify(await app.page.evaluate("window.slowest")));
} finally {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
}

/** @param {import("playwright-core").Locator} field */
async function typeIn(field) {
  await field.focus();
  await app.page.keyboard.type(TYPED, { delay: 100 });
}

/** Runs in the page. Chromium reports no task under 50 ms, and no keystroke under 16 ms. */
function watchMainThread() {
  const slowest = { task: 0, keystroke: 0 };
  /** @type {(kind: "task" | "keystroke", entries: PerformanceEntry[]) => void} */
  const note = (kind, entries) => (slowest[kind] = Math.max(slowest[kind], ...entries.map(({ duration }) => duration)));
  new PerformanceObserver((list) => note("task", list.getEntries())).observe({ type: "longtask" });
  new PerformanceObserver((list) => note("keystroke", list.getEntriesByName("keydown"))).observe({ type: "event", durationThreshold: 16 });
  Object.assign(window, { slowest });
}
