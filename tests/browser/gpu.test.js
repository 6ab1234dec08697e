import assert from "node:assert/strict";
import { test } from "node:test";
import { brief, nativeQuestions, nativeQuiz, openApp, trainSmallModel } from "./app.js";

const TEXT = "Oren Pike founded the school at Merrow in 1604.";
const generator = trainSmallModel();
const expected = nativeQuestions(TEXT, 3, generator, "short-answer");
const FALLBACK_NOTICE = /graphics card could not be used/;

/** Worker code that runs `action` with the device when the first job arrives, after the start-up check has passed. */
const atFirstJob = (action) => `
  const requestDevice = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (...options) {
    const device = await requestDevice.apply(this, options);
    addEventListener("message", ({ data }) => data.includes("Write") && setTimeout(() => { ${action} }));
    return device;
  };`;
const COMPUTE_NOTHING = "GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};";

test("a small model writes the same questions on WebGPU as on the CPU", async (t) => {
  const text = `${TEXT} Ada Quill founded the mill at Tarn in 1822.`;
  const native = nativeQuiz(text, 3, generator, "short-answer");
  assert.ok(native.questions.filter(({ origin }) => origin === "hybrid").length >= 2);
  for (const device of ["GPU", "CPU"]) {
    const app = await openApp(t, { generator, webgpu: true, query: `?device=${device.toLowerCase()}` });
    assert.deepEqual(await app.make(text, 3, "Short answer"), brief(native));
    assert.equal(await app.runningOn(), `Running on: ${device}`);
  }
});

test("the shipped model writes the same questions on WebGPU as on the CPU", { skip: !process.env.ASKWRIGHT_SLOW }, async (t) => {
  const app = await openApp(t, { webgpu: true, query: "?device=gpu" });
  assert.deepEqual(await app.make(TEXT, 3, "Short answer"), nativeQuestions(TEXT, 3, "hybrid", "short-answer"));
  assert.equal(await app.runningOn(), "Running on: GPU");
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
