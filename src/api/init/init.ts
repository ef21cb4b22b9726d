import { basename, dirname, resolve } from "node:path";
import type { DiagnosticData } from "../../compiler/diagnostics/diagnostic.js";
import { Names } from "../../compiler/rule-files/names.js";
import { TrellisError } from "../../runtime/problem.js";
import { layOut, ruleBlock, type Block } from "../import/layout.js";
import { checkNewFile, refuseToReplace, writeNewFile } from "../import/new-file.js";
import { MAIN_FILE, startFolder, type ProjectOptions } from "../project.js";
import { plcProduct } from "./plc.js";
import type { Product } from "./product.js";
import { pythonProducts } from "./python.js";
import { rtlProduct } from "./rtl.js";
import { verilogUnitsIn, vhdlUnitsIn } from "./rtl-units.js";
import { Tree } from "./tree.js";
import { webProducts } from "./web.js";

export interface InitWorkflow extends Pick<Product, "kind" | "name" | "summary" | "advice"> {
  /** The scenario to write first, for a design that has nothing to be checked against. */
  readonly firstScenario: string | null;
}

export interface Initialised {
  /** Absolute. */
  readonly file: string;
  readonly workflows: readonly InitWorkflow[];
  readonly diagnostics: readonly DiagnosticData[];
}

/** Finds what a project makes, and writes its first `main.trellis`. It never replaces a file. */
export async function init(options: Omit<ProjectOptions, "adapters"> = {}): Promise<Initialised> {
  const file = resolve(startFolder(options), options.file ?? MAIN_FILE);
  const root = startFolder({ cwd: dirname(file) });
  refuseToReplace(file, "Edit it, or name another file with -f.");
  const tree = await Tree.of(root);
  const names = new Names();
  const products = productsIn(tree).map((product) => ({
    ...product,
    name: names.take(product.name === "." ? basename(root) : product.name, product.kind),
  }));
  if (products.length === 0) throw nothingFound(root, tree);
  const text = layOut([
    { head: "policy safe: std.safe", doc: "Stops the common ways to lose work, such as `git reset --hard`." },
    housePolicy(products),
    ...products.map(({ name, summary, blocks }) => ({
      head: `workflow ${name}`,
      doc: `${summary}.`,
      blocks,
    })),
  ]);
  const diagnostics = checkNewFile(file, text);
  writeNewFile(file, text);
  const workflows = products.map(({ kind, name, summary, advice, firstScenario = null }) => ({
    kind,
    name,
    summary,
    advice,
    firstScenario,
  }));
  return { file, workflows, diagnostics };
}

function productsIn(tree: Tree): Product[] {
  const [verilog, vhdl] = [verilogUnitsIn(tree), vhdlUnitsIn(tree)];
  const designs = (isAlone: boolean): Product[] =>
    [
      rtlProduct("Verilog", verilog, tree, isAlone),
      rtlProduct("VHDL", vhdl, tree, isAlone),
      plcProduct(tree, isAlone),
    ].filter((product) => product !== undefined);
  const single = designs(true);
  const others = [...(single.length > 1 ? designs(false) : single), ...webProducts(tree)];
  return [...others, ...pythonProducts(tree, others.length === 0)];
}

function housePolicy(products: readonly Product[]): Block {
  const has = (kind: Product["kind"]): boolean => products.some((product) => product.kind === kind);
  const secrets = [
    "**/.env",
    "**/.env.local",
    "**/.env.*.local",
    "**/.env.production",
    "**/*.pem",
    "**/*.key",
  ];
  const publishing = [
    "git push",
    ...(has("web") ? ["npm publish", "pnpm publish", "yarn publish"] : []),
    ...(has("python") ? ["twine upload", "uv publish", "poetry publish"] : []),
    ...(has("rtl") ? ["openFPGALoader", "iceprog"] : []),
  ];
  const expectations = products.flatMap((product) => product.expectations);
  const rules = [
    ruleBlock("secrets", {
      effect: "deny",
      match: { write: secrets, read: secrets },
      message: "Secrets are handled by a person",
    }),
    ruleBlock("publish", { effect: "ask", match: { exec: publishing } }),
    ruleBlock("pipeline", { effect: "ask", match: { write: [".github/workflows/**", ".gitlab-ci.yml"] } }),
    expectations.length > 0 &&
      ruleBlock("scenarios", {
        effect: "ask",
        match: { write: expectations },
        message: "Scenarios say what is right. Mend the design",
      }),
  ];
  const doc = "Holds for every tool call of a coding agent in this project, with or without a run.";
  return { head: "policy house", doc, blocks: rules.filter((rule) => rule !== false) };
}

function nothingFound(root: string, tree: Tree): TrellisError {
  const hasSettings = tree.named(/^(?:trellis\.(?:toml|ya?ml)|rules\/.*\.(?:ya?ml|json))$/).length > 0;
  return new TrellisError(
    "invalid",
    `Found no project in ${root}. Trellis looks for a Verilog, SystemVerilog or VHDL design with ports, a Structured Text ` +
      "program (.st), a package.json with sources, or Python files, outside hidden, ignored and build folders. " +
      (hasSettings
        ? "`trellis import` converts the settings that are here."
        : `For anything else, write ${MAIN_FILE} yourself: any command can be a check.`),
  );
}
