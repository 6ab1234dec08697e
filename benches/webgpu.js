// Makes five checked questions on WebGPU at its default limits, and counts what that takes. Usage: webgpu.js [READING]

import { readFile } from "node:fs/promises";
import { openApp } from "../tests/browser/app.js";
import { DEFAULT_LIMITS, LOG_GPU, batchesOf, takeLog } from "../tests/browser/webgpu.js";
import { peakMegabytes } from "./memory.js";

const reading = await readFile(process.argv[2] ?? "www/samples/history.txt", "utf8");
/** @type {(() => Promise<void>)[]} */
const cleanUps = [];
const began = performance.now();
const seconds = () => Math.round(performance.now() - began) / 1000;
const options = { query: "?device=gpu", webgpu: true, checker: true, inWorker: DEFAULT_LIMITS + LOG_GPU };
const app = await openApp({ after: cleanUps.push.bind(cleanUps) }, options);
try {
  await app.runningOn();
  const [startSeconds, startLog] = [seconds(), await takeLog(app.page)];
  await app.checkerArrived();
  const { length: questions } = await app.make(reading, 5, "Short answer");
  const [allSeconds, log] = [seconds(), await takeLog(app.page)];
  if ((await app.runningOn()) !== "Running on: GPU") throw new Error("the GPU failed");
  const batches = batchesOf(log);
  console.log({
    startSeconds,
    allSeconds,
    questions,
    shaders: [startLog, log].map((part) => part.filter((entry) => entry === "compile").length),
    stepDispatches: Math.max(...batches.flatMap(({ steps }) => steps)),
    encoderDispatches: Math.max(...batches.map(({ encoder }) => encoder)),
    readBacks: batches.map(({ reads }) => reads),
    peakMegabytes: await peakMegabytes(app.page),
  });
} finally {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
}
