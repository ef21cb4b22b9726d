/** Package managers, as far as they start a program. What a script of `package.json` does is not seen. */
import type { Input, Output, Shell } from "../shell/shell.js";
import { isKnown, isListed } from "../text.js";
import { has, readInvocation, valuesOf, type Invocation } from "./invocation.js";
import type { Behaviour, Behaviours } from "./process.js";

/** Their own commands that are named like a program that the guard knows. */
const OWN = "rm install link unlink patch env set test help run";

export const PACKAGE_MANAGERS: Behaviours = {
  npx: exec,
  "npm exec": exec,
  "pnpm exec": exec,
  "pnpm dlx": exec,
  "yarn exec": exec,
  "yarn dlx": exec,
  "bun x": exec,
  "npm run": byName(true),
  "pnpm run": byName(true),
  "yarn run": byName(true),
  "bun run": byName(true),
  pnpm: byName(false),
  yarn: byName(false),
  bun: byName(false),
  "yarn workspace": ({ args }, shell, input) =>
    shell.machine.start(["yarn", ...args.slice(args.indexOf("workspace") + 2)], shell.fork(), input),
};

/** `yarn release` is `yarn run release`, and the other way round, for a rule. */
export function withImpliedRun(command: Invocation): Invocation[] {
  const { family, verbs } = command;
  if (!isListed("pnpm yarn bun", family) || verbs.length === 0) return [command];
  if (verbs[0] !== "run") return [command, { ...command, verbs: ["run", ...verbs] }];
  return isListed("publish install add remove", verbs[1] ?? "")
    ? [command]
    : [command, { ...command, verbs: verbs.slice(1) }];
}

function exec(command: Invocation, parent: Shell, input: Input): Output {
  const shell = parent.fork(valuesOf(command, "--dir", "--cwd").at(-1));
  const script = has(command, "--shell-mode")
    ? command.operands.join(" ")
    : valuesOf(command, "--call").at(-1);
  if (script !== undefined) return shell.machine.interpret(script, shell, input);
  const [name, ...args] = command.operands;
  return shell.machine.start(
    name === undefined ? [] : [name.replace(/(?<=.)@[^/]*$/, ""), ...args],
    shell,
    input,
  );
}

/** An installed program may be started by its bare name. A script's name is taken for one only if it is Trellis's. */
function byName(isScript: boolean): Behaviour {
  return ({ verbs, args }, shell, input) => {
    const name = verbs.at(-1) ?? "";
    if (name === "" || !isKnown(name) || isListed(OWN, name)) return;
    if (isScript && readInvocation([name]).family !== "trellis") return;
    const rest = args.slice(args.indexOf(name) + 1);
    const dashes = rest.indexOf("--");
    shell.machine.start([name, ...rest.filter((_, index) => index !== dashes)], shell.fork(), input);
  };
}
