// Code for the model worker that wraps the WebGPU API, and what to make of its log.

/** Shows an adapter with WebGPU's default limits, and gives a device to match. */
export const DEFAULT_LIMITS = `{
  const requestAdapter = GPU.prototype.requestAdapter;
  const { requestDevice } = GPUAdapter.prototype;
  GPU.prototype.requestAdapter = async function (...options) {
    const [adapter, other] = await Promise.all([0, 1].map(() => requestAdapter.apply(this, options)));
    const { limits } = await requestDevice.call(other);
    return Object.defineProperty(adapter, "limits", { value: limits });
  };
  GPUAdapter.prototype.requestDevice = function () {
    return requestDevice.call(this);
  };
}`;

/** Logs each compiled shader, each dispatch by its shader's name, and each read-back. */
export const LOG_GPU = `{
  self.gpuLog = [];
  const names = new WeakMap();
  const after = (type, method, note) => {
    const original = type.prototype[method];
    type.prototype[method] = function (...values) {
      const result = original.apply(this, values);
      note(this, values[0], result);
      return result;
    };
  };
  after(GPUDevice, "createComputePipeline", (_, { compute }, made) => (names.set(made, compute.entryPoint.replace(/_[0-9a-f]{8}$/, "")), gpuLog.push("compile")));
  after(GPUComputePassEncoder, "setPipeline", (pass, pipeline) => names.set(pass, names.get(pipeline)));
  for (const method of ["dispatchWorkgroups", "dispatchWorkgroupsIndirect"]) {
    after(GPUComputePassEncoder, method, (pass) => gpuLog.push(names.get(pass)));
  }
  after(GPUBuffer, "mapAsync", () => gpuLog.push("read"));
}`;

/** What has been logged since the last call. */
export const takeLog = (page) => modelWorker(page).evaluate(() => self.gpuLog.splice(0));

export const modelWorker = (page) => page.workers().findLast((worker) => worker.url().endsWith("start-worker.js"));

/** For each batch of the hybrid in a log: its read-backs, and the dispatches of its encoder and of each step. */
export function batchesOf(log) {
  const batches = [];
  let [dispatches, isReading] = [0, true];
  for (const entry of log.filter((entry) => entry !== "compile")) {
    // A batch begins by looking up its words, as a step does, but only a batch has its encoder walk them.
    if (entry === "walk" && isReading) batches.push({ reads: 0, steps: [] });
    isReading = entry === "read" || (isReading && entry !== "walk");
    if (entry === "read") batches.at(-1).reads += 1;
    else dispatches += 1;
    if (entry === "advance") {
      batches.at(-1).steps.push(dispatches);
      dispatches = 0;
    }
  }
  return batches.map(({ reads, steps: [first, ...steps] }) => ({ reads, encoder: first - steps[0], steps }));
}
