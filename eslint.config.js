import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["www/start-worker.js"], languageOptions: { globals: { ...globals.worker, wasm_bindgen: "readonly" } } },
  { files: ["www/google-forms.js"], languageOptions: { sourceType: "script", globals: { console: "readonly" } } },
  { files: ["www/offline/*.js"], languageOptions: { globals: { ...globals.serviceworker, RELEASE: "readonly" } } },
  { files: ["www/student.js", "www/start-page.js"], languageOptions: { globals: globals.browser } },
  { files: ["benches/*.js", "tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { ignores: ["**/*.d.ts"] },
];
