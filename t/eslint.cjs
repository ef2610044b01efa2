// The page's scripts share one scope, so tsc and not eslint checks their names.
module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], "no-shadow": "error", eqeqeq: "error" },
  },
];
