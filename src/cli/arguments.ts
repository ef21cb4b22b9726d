/** Arguments that several commands take. */
import { InvalidArgumentError, Option, type Command } from "commander";
import type { WorkflowFlags } from "./flags.js";

export function choosingRun(command: Command, ifLeftOut = "the latest"): Command {
  return command
    .argument("[run]", `an id or a part of one, as \`trellis trace list\` shows it; ${ifLeftOut} if left out`)
    .option("--workflow <name>", "look only at this workflow's runs");
}

export function secretOption(): Option {
  return new Option("--param <name=value>", "give a secret, which no run stores; may be repeated").argParser(
    addParam,
  );
}

export function addParam(text: string, params: WorkflowFlags["param"]): WorkflowFlags["param"] {
  const split = text.indexOf("=");
  if (split < 1) throw new InvalidArgumentError("Write it as name=value.");
  return { ...params, [text.slice(0, split)]: text.slice(split + 1) };
}

export function count(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("Write a whole number from 1.");
  return Number(text);
}
