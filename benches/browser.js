// Times a tab's first quiz on the CPU, from the click to the first and the last question. Usage: browser.js READING COUNT

import { readFile } from "node:fs/promises";
import { openApp } from "../tests/browser/app.js";
import { peakMegabytes } from "./memory.js";

const [reading, count] = process.argv.slice(2);
/** @type {(() => Promise<void>)[]} */
const cleanUps = [];
const app = await openApp({ after: cleanUps.push.bind(cleanUps) }, { query: "?device=cpu", checker: true });
try {
  await app.runningOn();
  await app.checkerArrived();
  await app.page.evaluate(watchQuiz);
  await app.start(await readFile(reading, "utf8"), count);
  const [firstSeconds, seconds] = await app.page.evaluate("window.quizSeconds");
  if ((await app.items.count()) < 0.9 * Number(count)) throw new Error("the reading gave too few questions");
  console.log(JSON.stringify({ firstSeconds, seconds, peakMegabytes: await peakMegabytes(app.page) }));
} finally {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
}

/** Runs in the page, whose own clock is free of the driver's polling. */
function watchQuiz() {
  const list = /** @type {Element} */ (document.querySelector("ol[aria-busy]"));
  const quizSeconds = new Promise((resolve) => {
    let [began, first] = [0, 0];
    addEventListener("click", () => (began = performance.now()));
    const check = () => {
      const seconds = (performance.now() - began) / 1000;
      first ||= list.children.length && seconds;
      if (list.ariaBusy === "false") resolve([first, seconds]);
    };
    new MutationObserver(check).observe(list, { attributeFilter: ["aria-busy"], childList: true });
  });
  Object.assign(window, { quizSeconds });
}
