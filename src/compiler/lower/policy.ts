import { MATCHERS, type Policy, type Rule } from "../../plan/plan.js";
import { isList, isRecord, toWords } from "../../plan/value.js";
import { RULE_OPTIONS } from "../blocks.js";
import { Attributes } from "../check/attributes.js";
import type { Context } from "../check/context.js";
import { check } from "../check/expressions.js";
import { iterate } from "../check/loops.js";
import { childrenOf, type Outline } from "../check/outline.js";
import { Scope, valueOf } from "../check/scope.js";
import { loadRules } from "../rule-files/load.js";
import type { Rules } from "../rule-files/read.js";
import type { Name } from "../syntax/ast.js";

type RuleOptions = Pick<Rule, "priority" | "tags" | "repeats" | "worktree">;

/** What it takes from elsewhere stays a policy of its own, since each policy's `allow` rules narrow by themselves. */
export function lowerPolicy(policy: Outline, context: Context): Rules {
  const attributes = new Attributes(policy, context);
  const shared = lowerOptions(attributes);
  const rules = policy.children.flatMap((outline) =>
    iterate(outline, context).flatMap(({ name, scope }) => {
      const rule = lowerRule(name, new Attributes(outline, { ...context, scope }));
      return scope.live ? [rule] : [];
    }),
  );
  const included = policy.target ? standardPolicies(policy.target, context) : [];
  const { files, policies: loaded = [], norms = [] } = ruleFiles(attributes, context) ?? {};
  const own: Policy = { name: policy.name.text, rules, ...(files && { files }) };
  const policies = [...included, ...loaded, own].map((each) => ({
    ...each,
    rules: each.rules.map((rule) => ({ ...shared, ...rule })),
  }));
  return { policies, norms };
}

export function joinRules(parts: readonly Rules[]): Rules {
  return {
    policies: parts.flatMap(({ policies }) => policies),
    norms: [...new Set(parts.flatMap(({ norms }) => norms))],
  };
}

function ruleFiles(
  attributes: Attributes,
  { session, scope }: Context,
): (Rules & Pick<Policy, "files">) | undefined {
  const [globs, span] = [attributes.texts("rules"), attributes.get("rules")?.value.span];
  if (!globs || !span || !scope.live) return undefined;
  const { program } = session;
  const files = globs
    .filter((glob) => !glob.startsWith("!"))
    .map((glob) => program.host.resolve(glob, span.file.path));
  return { files, ...loadRules(globs, span, program) };
}

function standardPolicies(target: Name, { session }: Context): Policy[] {
  const workflow = session.program.findWorkflow(target);
  if (!workflow) return [];
  if (target.text.startsWith("std.") && workflow.children.every(({ kind }) => kind === "policy"))
    return childrenOf(workflow, "policy").flatMap(
      (each) => lowerPolicy(each, { session, scope: new Scope() }).policies,
    );
  session.reporter.report("bad-value", target.span, {
    problem: `\`${target.text}\` is no standard policy`,
    help: "Write `std.safe`. A policy of your own holds wherever its file is imported.",
  });
  return [];
}

function lowerRule(name: string, attributes: Attributes): Rule {
  const effect = attributes.outline.kind as Rule["effect"];
  const owner = `The rule \`${attributes.outline.name.text}\``;
  const matchers = MATCHERS.filter((matcher) => attributes.get(matcher));
  if (effect === "guide") attributes.require(["message"], owner, "Say what the agent should know.");
  else if (matchers.length === 0)
    attributes.require(["write"], owner, "Or match on `delete`, `read`, `exec`, `sql` or `tool`.");
  const options = lowerOptions(attributes);
  const match = matchers.map((matcher) => {
    const patterns = attributes.texts(matcher) ?? [];
    if (patterns.some((pattern) => pattern.trim() === ""))
      attributes.refuse(matcher, "A pattern is empty", "Remove it.");
    return [matcher, patterns] as const;
  });
  return { name, effect, match: Object.fromEntries(match), message: attributes.text("message"), ...options };
}

function lowerOptions(attributes: Attributes): RuleOptions {
  const written = attributes.get("options")?.value;
  const value = written && valueOf(check(written, attributes.contextFor("options"), RULE_OPTIONS));
  if (!isRecord(value)) return {};
  const { priority, tags = null, repeats, worktree } = value;
  if (typeof repeats === "number" && (!Number.isInteger(repeats) || repeats < 1))
    attributes.refuse(
      "options",
      "`repeats` must be a whole number from 1",
      "It is how often a thing may be done.",
    );
  return {
    ...(typeof priority === "number" && { priority }),
    ...(isList(tags) && { tags: toWords(tags) }),
    ...(typeof repeats === "number" && { repeats }),
    ...(typeof worktree === "string" && { worktree }),
  };
}
