// Times a tab's first quiz on the CPU, from the click to the last question. Usage: browser.js READING COUNT

import { readFile } from "node:fs/promises";
import { openApp } from "../tests/browser/app.js";
import { peakMegabytes } from "./memory.js";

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
  console.log(JSON.stringify({ seconds, peakMegabytes: await peakMegabytes(app.page) }));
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
