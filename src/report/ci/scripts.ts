/** The shell text of both platforms. It holds nothing of the user's: every value comes in a variable. */
import type { PackageManager, Pipeline, Tools } from "./pipeline.js";

export interface Script {
  readonly name: string;
  readonly text: string;
}

const INSTALL_TOOLS = `read -ra tools <<< "$TRELLIS_TOOLS"
read -ra packages <<< "\${TRELLIS_PACKAGES:-}"
missing=()
for tool in "\${tools[@]}"; do
  command -v "\${tool%%=*}" > /dev/null || missing+=("\${tool#*=}")
done
for package in "\${packages[@]}"; do
  [[ "$(dpkg-query --show --showformat '\${Status}' "$package" 2> /dev/null)" == *" ok installed" ]] || missing+=("$package")
done
if [ "\${#missing[@]}" -gt 0 ]; then
  if ! command -v apt-get > /dev/null; then
    echo "This runner has no apt-get. Install what these Debian packages hold: \${missing[*]}" >&2
    exit 4
  fi
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  [ "$(id -u)" -eq 0 ] || apt=(sudo --non-interactive "\${apt[@]}")
  "\${apt[@]}" update
  "\${apt[@]}" install --yes --no-install-recommends "\${missing[@]}"
fi`;

const INSTALL_DEPENDENCIES: Readonly<Record<PackageManager, string>> = {
  "npm ci": "npm ci --include=dev",
  "npm install": "npm install --include=dev --no-package-lock",
  pnpm: 'corepack enable --install-directory "$TRELLIS_BIN" pnpm && pnpm install --frozen-lockfile',
  yarn: 'corepack enable --install-directory "$TRELLIS_BIN" yarn && yarn install --frozen-lockfile',
};

/** By its path in the package: the name `trellis` belongs to another project on npm. */
const PROGRAM = "node_modules/trellis-gates/dist/command/trellis.cjs";

const REQUIRE_TRELLIS = `if [[ "$(trellis ci --help 2> /dev/null)" != *propose* ]]; then
  echo "Trellis is not installed, or is too old. Set options.ci.install in the workflow to its git URL or tarball, or make trellis-gates a dev dependency; then write this pipeline again." >&2
  exit 4
fi`;

/** What a job runs before Trellis. The caller has put the folder `$TRELLIS_BIN` on PATH. */
export function setUpScripts(pipeline: Pipeline, tools: readonly Tools[]): Script[] {
  const { packages, setup, dependencies } = pipeline;
  const hasTools = packages.length > 0 || tools.some((each) => Object.keys(each).length > 0);
  const scripts = {
    "Install the tools that are missing": hasTools && INSTALL_TOOLS,
    "Run the project's set-up": setup !== undefined && 'bash -e "./$TRELLIS_SETUP"',
    "Install the project's dependencies": dependencies
      .map(({ manager }, at) => `(cd "./$TRELLIS_PACKAGE_${at + 1}" && ${INSTALL_DEPENDENCIES[manager]})`)
      .join("\n"),
    "Set up Trellis": [...installTrellis(pipeline), REQUIRE_TRELLIS].join("\n"),
  };
  return Object.entries(scripts).flatMap(([name, text]) => (text ? { name, text } : []));
}

function installTrellis({ trellis }: Pipeline): string[] {
  const link = (home: string): string => `ln -sf "${home}/${PROGRAM}" "$TRELLIS_BIN/trellis"`;
  if (trellis.from === "runner") return [];
  if (trellis.from === "dependency") return [link("$PWD/$TRELLIS_INSTALL")];
  // Outside the work tree, since every file there is an input of some checks.
  const address = isUrl(trellis.address) ? "$TRELLIS_INSTALL" : "file:$PWD/$TRELLIS_INSTALL";
  return [
    `npm install --prefix "$TRELLIS_BIN/.install" --no-audit --no-fund "${address}"`,
    link("$TRELLIS_BIN/.install"),
  ];
}

function isUrl(address: string): boolean {
  return address.includes("://");
}

/** The values that are the same in every job. */
export function variablesOf(pipeline: Pipeline): Record<string, string> {
  const { file, workflow, params, packages, setup, dependencies, trellis } = pipeline;
  return {
    TRELLIS_FILE: file,
    TRELLIS_WORKFLOW: workflow,
    TRELLIS_TERMS: pipeline.terms,
    ...Object.fromEntries(params.map((param, at) => [`TRELLIS_PARAM_${at + 1}`, param])),
    ...(packages.length > 0 && { TRELLIS_PACKAGES: packages.join(" ") }),
    ...(setup !== undefined && { TRELLIS_SETUP: setup }),
    ...Object.fromEntries(dependencies.map(({ folder }, at) => [`TRELLIS_PACKAGE_${at + 1}`, folder])),
    ...(trellis.from === "package" && { TRELLIS_INSTALL: trellis.address }),
    ...(trellis.from === "dependency" && { TRELLIS_INSTALL: trellis.folder }),
  };
}

/** The value of `TRELLIS_TOOLS`. */
export function listTools(tools: Tools): string {
  return Object.entries(tools)
    .map(([program, name]) => `${program}=${name}`)
    .join(" ");
}

export function jobCommands({
  params,
  hasOneProfile,
}: Pipeline): Record<"ready" | "verify" | "report" | "propose" | "release", string> {
  const workflow = [
    '"$TRELLIS_WORKFLOW" --file "$TRELLIS_FILE"',
    ...params.map((_param, at) => `--param "$TRELLIS_PARAM_${at + 1}"`),
  ].join(" ");
  const choice = `${workflow} --profile "$TRELLIS_PROFILE"`;
  return {
    ready: `trellis ci ready ${hasOneProfile ? choice : workflow} --terms "$TRELLIS_TERMS"`,
    verify: `trellis verify ${choice} --new \${TRELLIS_FORCE:+--force}`,
    report: `trellis ci report ${choice}`,
    propose: `trellis ci propose ${choice}`,
    release: `trellis ci release ${choice} --environment "$TRELLIS_ENVIRONMENT"`,
  };
}
