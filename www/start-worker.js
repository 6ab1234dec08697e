// Starts a worker's wasm. Unlike the loader that Trunk can write, it tells the page when that fails.

const program = location.search === "?file-worker" ? "file-worker" : "model-worker";

async function start() {
  importScripts(`${program}.js`);
  await wasm_bindgen({ module_or_path: `${program}_bg.wasm` });
}

start().catch((/** @type {Error} */ error) => {
  postMessage(JSON.stringify({ Failed: `${program}_bg.wasm: ${error.message}` }));
});
