// Starts the model worker's wasm. Unlike the loader that Trunk can write, it tells the page when that fails.

async function start() {
  importScripts("model-worker.js");
  await wasm_bindgen({ module_or_path: "model-worker_bg.wasm" });
}

start().catch((/** @type {Error} */ error) => {
  postMessage(JSON.stringify({ Failed: `model-worker_bg.wasm: ${error.message}` }));
});
