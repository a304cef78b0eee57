// For all the project's JavaScript. Run it from the top of the checkout, with --config.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["engine/web/tests/*.js"], languageOptions: { globals: globals.node } },
];
