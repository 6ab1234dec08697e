// Starts the model worker's wasm. Unlike the loader that Trunk can write, it tells the page when that fails.

/**
 * Burn gets no optional feature of WebGPU, so that every browser runs the same shaders. It is told of timestamp queries
 * all the same: CubeCL panics without them, though it never makes one.
 * @param {{ requestDevice: (wishes: object) => unknown }} adapter
 */
function withholdFeatures(adapter) {
  const { requestDevice } = adapter;
  Object.defineProperty(adapter, "features", { value: new Set(["timestamp-query"]) });
  adapter.requestDevice = function (wishes) {
    return requestDevice.call(this, { ...wishes, requiredFeatures: [] });
  };
}

async function start() {
  const adapters = Reflect.get(self, "GPUAdapter");
  if (adapters) withholdFeatures(adapters.prototype);
  importScripts("model-worker.js");
  await wasm_bindgen({ module_or_path: "model-worker_bg.wasm" });
}

start().catch((/** @type {Error} */ error) => {
  postMessage(JSON.stringify({ Failed: `model-worker_bg.wasm: ${error.message}` }));
});
