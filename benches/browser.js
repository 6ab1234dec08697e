// Times a tab's first quiz on the CPU, from the click to the last question. Usage: browser.js READING COUNT

import { readFile } from "node:fs/promises";
import { openApp } from "../tests/browser/app.js";

/**
 * The most memory that a renderer has held, its worker's included. Only Linux tells.
 * @param {import("playwright-core").Browser} browser
 * @returns {Promise<number | null>}
 */
async function peakMegabytes(browser) {
  if (process.platform !== "linux") return null;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  const statuses = await Promise.all(renderers.map(({ id }) => readFile(`/proc/${id}/status`, "utf8")));
  return Math.max(...statuses.map((status) => (Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024) / 1e6));
}

const [reading, count] = process.argv.slice(2);
/** @type {(() => Promise<void>)[]} */
const cleanUps = [];
const app = await openApp({ after: cleanUps.push.bind(cleanUps) }, { query: "?device=cpu" });
try {
  await app.runningOn();
  await app.page.evaluate(watchQuiz);
  await app.start(await readFile(reading, "utf8"), count);
  const seconds = await app.page.evaluate("window.quizSeconds");
  if ((await app.items.count()) !== Number(count)) throw new Error("the reading gave too few questions");
  const browser = app.page.context().browser();
  console.log(JSON.stringify({ seconds, peakMegabytes: browser && (await peakMegabytes(browser)) }));
} finally {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
}

/** Runs in the page, whose own clock is free of the driver's polling. */
function watchQuiz() {
  const list = /** @type {Element} */ (document.querySelector("ol[aria-busy]"));
  const quizSeconds = new Promise((resolve) => {
    let began = 0;
    addEventListener("click", () => (began = performance.now()));
    const check = () => list.ariaBusy === "false" && resolve((performance.now() - began) / 1000);
    new MutationObserver(check).observe(list, { attributeFilter: ["aria-busy"] });
  });
  Object.assign(window, { quizSeconds });
}
