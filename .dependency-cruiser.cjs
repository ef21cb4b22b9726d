// Who may import whom. docs/architecture.md gives the reasons.
const MAY_IMPORT = {
  plan: [],
  compiler: ["plan"],
  guard: ["plan"],
  runtime: ["plan", "guard"],
  waveform: [],
  softplc: [],
  adapters: ["plan", "waveform", "softplc"],
  report: ["plan", "waveform"],
  cluster: ["plan", "runtime"],
  api: ["plan", "compiler", "guard", "runtime", "waveform", "adapters", "report", "cluster"],
  agent: ["plan", "guard", "api"],
  lsp: ["plan", "compiler", "api"],
  cli: [
    "plan",
    "compiler",
    "guard",
    "runtime",
    "waveform",
    "adapters",
    "report",
    "cluster",
    "api",
    "agent",
    "lsp",
  ],
};
const folders = (names) => `^src/(?:${names.join("|")})/`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, others]) =>
      forbid(
        `${folder}-imports`,
        { path: folders([folder]) },
        { path: "^src/", pathNot: folders([folder, ...others]) },
      ),
    ),
    forbid("unlisted-folder", { path: "^src/", pathNot: folders(Object.keys(MAY_IMPORT)) }, {}),
    forbid(
      "no-io",
      {
        path: folders([
          "plan",
          "compiler",
          "guard",
          "waveform",
          "softplc",
          "report",
          "runtime/interpreter",
          "cluster/temporal/workflows",
        ]),
      },
      { dependencyTypes: ["core"] },
    ),
    forbid(
      "pure-interpreter",
      { path: folders(["runtime/interpreter"]) },
      { pathNot: folders(["runtime/interpreter", "plan"]) },
    ),
    // Expressions and calls hold each other, so the files of one pass over Structured Text call each other too.
    forbid(
      "no-cycles",
      { path: "^src/", pathNot: folders(["softplc/check", "softplc/generate"]) },
      { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    ),
    forbid("unresolved", { path: "^src/" }, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: "node_modules|generated" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
