import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["www/**/*.js"], languageOptions: { globals: { ...globals.worker, wasm_bindgen: "readonly" } } },
  { files: ["benches/*.js", "tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { ignores: ["**/*.d.ts"] },
];
