import assert from "node:assert/strict";
import { test } from "node:test";
import { brief, nativeQuestions, nativeQuiz, openApp, sample, trainSmallModel } from "./app.js";
import { DEFAULT_LIMITS, LOG_GPU, batchesOf, modelWorker, takeLog } from "./webgpu.js";

const TEXT = "Oren Pike founded the school at Merrow in 1604.";
const generator = trainSmallModel();
const expected = nativeQuestions(TEXT, 3, generator, "short-answer");
const FALLBACK_NOTICE = /graphics card could not be used/;

/** Worker code that runs `action` with the device when the first job arrives, after the start-up check has passed. */
const atFirstJob = (action) => `
  const requestDevice = GPUAdapter.prototype.requestDevice;
  let device;
  GPUAdapter.prototype.requestDevice = async function (...options) {
    return (device = await requestDevice.apply(this, options));
  };
  addEventListener("message", ({ data }) => {
    if (device && data.includes("Write")) { ${action} }
  });`;
const COMPUTE_NOTHING = "GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};";

test("a small model writes the same questions on WebGPU as on the CPU", async (t) => {
  const text = `${TEXT} Ada Quill founded the mill at Tarn in 1822.`;
  const native = nativeQuiz(text, 3, generator, "short-answer");
  assert.ok(native.questions.filter(({ origin }) => origin === "hybrid").length >= 2);
  for (const device of ["GPU", "CPU"]) {
    const app = await openApp(t, { generator, webgpu: true, query: `?device=${device.toLowerCase()}`, inWorker: DEFAULT_LIMITS });
    assert.deepEqual(await app.make(text, 3, "Short answer"), brief(native));
    assert.equal(await app.runningOn(), `Running on: ${device}`);
  }
});

test("a step takes at most 20 dispatches, a batch at most 4 read-backs, and new shapes need no new shader", async (t) => {
  const app = await openApp(t, { generator, webgpu: true, query: "?device=gpu", inWorker: DEFAULT_LIMITS + LOG_GPU });
  await app.runningOn();
  await takeLog(app.page);
  await app.make(sample("history"), 3, "Short answer");
  const log = await takeLog(app.page);
  const batches = batchesOf(log);
  assert.ok(batches.length >= 3);
  for (const { reads, steps } of batches) {
    assert.ok(reads >= 1 && reads <= 4, `${reads} read-backs`);
    assert.ok(steps.length > 0 && Math.max(...steps) <= 20, `dispatches in each step: [${steps}]`);
  }
  assert.ok(!log.includes("compile"));
});

test("the shipped model writes the same questions on WebGPU as on the CPU", { skip: !process.env.ASKWRIGHT_SLOW }, async (t) => {
  const app = await openApp(t, { webgpu: true, query: "?device=gpu", inWorker: DEFAULT_LIMITS });
  assert.deepEqual(await app.make(sample("history"), 5, "Short answer"), nativeQuestions(sample("history"), 5, "hybrid", "short-answer"));
  assert.equal(await app.runningOn(), "Running on: GPU");
});

/** Worker code for a real GPU that holds its results until `release()`, and whose work takes `pace` times the CPU's. */
const realGpu = (pace) => `{
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
  const [{ mapAsync }, released] = [GPUBuffer.prototype, new Promise((resolve) => (self.release = resolve))];
  let [now, hasRead] = [0, false];
  performance.now = () => ((now += hasRead ? ${pace} : 1), (hasRead = false), now);
  GPUBuffer.prototype.mapAsync = async function (...options) {
    await released;
    await mapAsync.apply(this, options);
    hasRead = true;
  };
  const post = postMessage.bind(self);
  self.hasChosen = new Promise((resolve) => (self.postMessage = (message) => (post(message), message.includes("DeviceChosen") && resolve())));
}`;

for (const [kind, pace, chosen] of [["faster", 0.1, "GPU"], ["slower", 10, "CPU"]]) {
  test(`the CPU works while a ${kind} GPU is on trial, and then the ${chosen} does`, async (t) => {
    const app = await openApp(t, { generator, webgpu: true, inWorker: LOG_GPU + realGpu(pace) });
    assert.deepEqual(await app.make(TEXT, 3, "Short answer"), expected);
    assert.equal(await app.runningOn(), "Running on: CPU");
    await modelWorker(app.page).evaluate("release(), hasChosen");
    await app.button(`Running on: ${chosen}`).waitFor();
    assert.ok((await takeLog(app.page)).includes("advance"));
    assert.deepEqual(await app.make(TEXT, 3, "Short answer"), expected);
    assert.equal((await takeLog(app.page)).length > 0, chosen === "GPU");
    assert.equal(await app.page.getByText(FALLBACK_NOTICE).count(), 0);
  });
}

test("a GPU that fails its trial does not disturb the work", async (t) => {
  const app = await openApp(t, { generator, webgpu: true, inWorker: COMPUTE_NOTHING + realGpu(0.1) });
  await app.make(TEXT, 3, "Short answer");
  const worker = modelWorker(app.page);
  await worker.evaluate("release(), hasChosen");
  await app.page.getByText(FALLBACK_NOTICE).waitFor();
  assert.deepEqual(await app.make(TEXT, 3, "Short answer"), expected);
  assert.equal(modelWorker(app.page), worker);
});

test("the speed test gives both devices' rates, and finds that they agree", async (t) => {
  const app = await openApp(t, { generator, webgpu: true, query: "?device=gpu", inWorker: DEFAULT_LIMITS });
  await app.button("Running on: GPU").click();
  await app.button("Test the speed").click();
  const panel = app.page.getByRole("region", { name: "Speed" });
  await app.button("Test the speed").waitFor();
  assert.match(await panel.innerText(), /The CPU, 1 thread(\s+[\d.]+){2}\s+The GPU \(\w.*(\s+[\d.]+){2}\s+The GPU agrees with the CPU/);
});

test("a software adapter is passed over unless it is asked for", async (t) => {
  const inWorker = `Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: true });`;
  const app = await openApp(t, { generator, webgpu: true, inWorker });
  assert.equal(await app.runningOn(), "Running on: CPU");
  assert.equal(await app.page.getByText(FALLBACK_NOTICE).count(), 0);
});

for (const [fault, inWorker, passesCheck] of [
  ["no navigator.gpu", "delete WorkerNavigator.prototype.gpu;"],
  ["a null adapter", "GPU.prototype.requestAdapter = async () => null;"],
  ["a refused device", "GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error('refused'));"],
  ["a wrong known answer", COMPUTE_NOTHING],
  ["a device lost mid-run", atFirstJob("device.destroy();"), true],
  ["no memory mid-run", atFirstJob("device.dispatchEvent(new GPUUncapturedErrorEvent('uncapturederror', { error: new GPUOutOfMemoryError('full') }));"), true],
  ["stale output mid-run", atFirstJob(COMPUTE_NOTHING), true],
]) {
  test(`with ${fault}, the work finishes on the CPU and the page says so`, async (t) => {
    const app = await openApp(t, { generator, webgpu: true, query: "?device=gpu", inWorker });
    assert.equal(await app.runningOn(), passesCheck ? "Running on: GPU" : "Running on: CPU");
    assert.deepEqual(await app.make(TEXT, 3, "Short answer"), expected);
    assert.equal(await app.runningOn(), "Running on: CPU");
    assert.equal(await app.page.getByText(FALLBACK_NOTICE).count(), 1);
  });
}
