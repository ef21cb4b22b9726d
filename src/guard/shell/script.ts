/** Follows a script as Bash would run it, taking every branch. */
import {
  parse,
  type AndOr,
  type CommandNode,
  type CompoundList,
  type For,
  type Function as Definition,
  type If,
  type ParsedScript,
  type PipelineNode,
  type Statement,
} from "unbash";
import type { ActLog } from "../act-log.js";
import { LIMITS, PastLimit } from "../limits.js";
import { startProgram } from "../programs/start.js";
import { objection } from "../rulings.js";
import { SOME, UNKNOWN } from "../text.js";
import { redirected, runCommand } from "./command.js";
import { NO_INPUT, NO_OUTPUT, Shell, type Input, type Machine, type Output } from "./shell.js";
import { Expander, HOLES } from "./words.js";

export function readCommand(command: string, cwd: string, log: ActLog): void {
  if (command.length > LIMITS.length) throw new PastLimit("length", "characters");
  const walker = new Walker(log);
  const shell = new Shell(walker, cwd);
  const { home, root, worktree } = log.rails;
  shell.variables.set("HOME", [home]).set("CLAUDE_PROJECT_DIR", [root]);
  if (worktree) shell.variables.set("TMPDIR", [worktree.temp]);
  // A script saved with CRLF is meant as the clean one.
  walker.interpret(command.replace(/^\ufeff/, "").replaceAll("\r\n", "\n"), shell, NO_INPUT);
  walker.finish();
}

class Walker implements Machine {
  readonly contents = new Map<string, Output>();
  /** Functions that nothing has called yet. They count all the same. */
  private readonly uncalled = new Map<Definition, Shell>();
  private readonly running = new Set<Definition>();

  constructor(readonly log: ActLog) {}

  interpret(script: string, shell: Shell, input: Input): Output {
    this.log.budget.spend(1, script.length);
    const text = script.replaceAll(UNKNOWN, HOLES.unknown).replaceAll(SOME, HOLES.some);
    return this.script(parse(text), shell, input);
  }

  start(words: readonly string[], shell: Shell, input: Input): Output {
    return this.log.budget.nested(() => startProgram(words, shell, input));
  }

  finish(): void {
    for (const [definition, shell] of this.uncalled) this.call(definition, [UNKNOWN], shell, NO_INPUT);
  }

  private script(script: ParsedScript, shell: Shell, input: Input): Output {
    const output = this.list(script, shell, input);
    const [error] = script.errors ?? [];
    if (error) {
      const what = `a command that is not valid Bash (${error.message})`;
      this.log.rule(objection("ask", "trellis.syntax", what, "Correct it, so that it can be judged"));
    }
    return output;
  }

  private expander(shell: Shell, input: Input): Expander {
    return new Expander(shell, (script, fed = input) => this.script(script, shell.fork(), fed));
  }

  private list(
    { commands }: { readonly commands: readonly Statement[] },
    shell: Shell,
    input: Input,
  ): Output {
    return inTurn(
      commands.map(({ command, background }) => this.node(command, background ? shell.fork() : shell, input)),
    );
  }

  private node(node: PipelineNode | AndOr | CompoundList, shell: Shell, input: Input): Output {
    return this.log.budget.nested(() => {
      if (node.type === "CompoundList") return this.list(node, shell, input);
      if (node.type === "AndOr") return this.andOr(node, shell, input);
      if (node.type !== "Pipeline") return this.command(node, shell, input);
      let [output, fed] = [NO_OUTPUT, input];
      for (const command of node.commands) {
        output = this.node(command, node.commands.length > 1 ? shell.fork() : shell, fed);
        fed = { text: output, isPiped: true };
      }
      return output;
    });
  }

  private command(node: CommandNode, shell: Shell, input: Input): Output {
    const expander = this.expander(shell, input);
    switch (node.type) {
      case "Command":
        return runCommand(node, expander, input, (words, fed) => {
          const definition = shell.functions.get(words[0] ?? "");
          return definition
            ? this.call(definition, words.slice(1), shell, fed)
            : this.start(words, shell, fed);
        });
      case "Redirected":
        return redirected(node.redirects, expander, input, (fed) => this.node(node.command, shell, fed));
      case "Subshell":
      case "Coproc":
        return this.node(node.body, shell.fork(), input);
      case "BraceGroup":
        return this.list(node.body, shell, input);
      case "Function":
        shell.functions.set(node.name.value, node);
        this.uncalled.set(node, shell.fork());
        return NO_OUTPUT;
      case "If":
        return this.conditional(node, shell, input);
      case "Case":
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) expander.text(word);
        return this.oneOf([undefined, ...node.items.map(({ body }) => body)], shell, input);
      case "For":
        return this.loop(node, shell, input);
      case "Select":
        for (const word of node.wordlist ?? []) expander.text(word);
        shell.variables.delete(node.name.value);
        return this.repeated(node.body, shell, input);
      case "While":
        this.list(node.clause, shell, input);
        return this.repeated(node.body, shell, input);
      case "ArithmeticFor":
        for (const part of [node.initialize, node.test, node.update]) expander.expression(part);
        return this.repeated(node.body, shell, input);
      case "TestCommand":
      case "ArithmeticCommand":
        expander.expression(node.expression);
        return NO_OUTPUT;
    }
  }

  /** What follows `&&` is taken to run. What follows `||` may or may not. */
  private andOr({ commands, operators }: AndOr, shell: Shell, input: Input): Output {
    return inTurn(
      commands.map((command, index) =>
        operators[index - 1] === "||"
          ? this.oneOf([undefined, command], shell, input)
          : this.node(command, shell, input),
      ),
    );
  }

  private conditional(node: If, shell: Shell, input: Input): Output {
    const arms = [node, ...node.elif];
    for (const { clause } of arms) this.list(clause, shell, input);
    return this.oneOf([...arms.map((arm) => arm.then), node.else], shell, input);
  }

  private oneOf(
    bodies: readonly (PipelineNode | CompoundList | undefined)[],
    shell: Shell,
    input: Input,
  ): Output {
    const branches = bodies.map((body) => ({ body, fork: shell.fork() }));
    const outputs = branches.map(({ body, fork }) => (body ? this.node(body, fork, input) : NO_OUTPUT));
    shell.join(branches.map(({ fork }) => fork));
    return inTurn(outputs);
  }

  /** If one round changes what is known, a second is judged without that. */
  private repeated(body: CompoundList, shell: Shell, input: Input): Output {
    const [cwd, count] = [shell.cwd, shell.variables.size];
    const output = this.oneOf([undefined, body], shell, input);
    if (shell.cwd !== cwd || shell.variables.size !== count) this.oneOf([undefined, body], shell, input);
    return output;
  }

  private loop({ name, wordlist, body }: For, shell: Shell, input: Input): Output {
    const expander = this.expander(shell, input);
    const items = wordlist?.flatMap((word) => expander.fields(word)) ?? shell.valuesOf("@") ?? [];
    const rounds = items.length === 0 || items.length > LIMITS.items ? [UNKNOWN] : items;
    return inTurn(
      rounds.map((item) => {
        shell.variables.set(name.value, [item]);
        return this.list(body, shell, input);
      }),
    );
  }

  private call(definition: Definition, args: readonly string[], shell: Shell, input: Input): Output {
    if (this.running.has(definition)) return NO_OUTPUT;
    this.uncalled.delete(definition);
    this.running.add(definition);
    const outer = shell.variables.get("@");
    shell.variables.set("@", args);
    const output = this.node(definition.body, shell, input);
    shell.variables.set("@", outer ?? [UNKNOWN]);
    this.running.delete(definition);
    return output;
  }
}

function inTurn(outputs: readonly Output[]): Output {
  return () => outputs.map((output) => output()).join("");
}
