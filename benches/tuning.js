// Times "My model" on the CPU, from the click to the evaluation. Usage: tuning.js EXAMPLES

import { readFile } from "node:fs/promises";
import { openApp } from "../tests/browser/app.js";
import { peakMegabytes } from "./memory.js";

const file = process.argv[2];
/** @type {(() => Promise<void>)[]} */
const cleanUps = [];
const app = await openApp({ after: cleanUps.push.bind(cleanUps) }, { query: "?device=cpu" });
try {
  await app.runningOn();
  await app.follow("My model");
  await app.giveFile("Add from a file", "examples", await readFile(file));
  await app.button("Train my model").click();
  const began = performance.now();
  await app.page.locator(".proof").waitFor();
  const seconds = (performance.now() - began) / 1000;
  console.log(JSON.stringify({ seconds, peakMegabytes: await peakMegabytes(app.page) }));
} finally {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
}
