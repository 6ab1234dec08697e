import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["www/start-worker.js"], languageOptions: { globals: { ...globals.worker, wasm_bindgen: "readonly" } } },
  { files: ["www/google-forms.js"], languageOptions: { sourceType: "script", globals: { console: "readonly" } } },
  { files: ["www/student.js"], languageOptions: { globals: globals.browser } },
  { files: ["benches/*.js", "tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { ignores: ["**/*.d.ts"] },
];
