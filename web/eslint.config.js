// scripts/lint runs this from the repository's root.
const { configs } = require("@eslint/js");

// The type checker knows which names a page has.
module.exports = [configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
