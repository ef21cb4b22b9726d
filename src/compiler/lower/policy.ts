import { MATCHERS, type Policy, type Rule } from "../../plan/plan.js";
import { Attributes } from "../check/attributes.js";
import type { Context } from "../check/context.js";
import { iterate } from "../check/loops.js";
import type { Outline } from "../check/outline.js";

export function lowerPolicy(policy: Outline, context: Context): Policy {
  new Attributes(policy, context).value("options");
  const rules = policy.children.flatMap((outline) =>
    iterate(outline, context).flatMap(({ name, scope }) => {
      const rule = lowerRule(name, new Attributes(outline, { ...context, scope }));
      return scope.live ? [rule] : [];
    }),
  );
  return { name: policy.name.text, rules };
}

function lowerRule(name: string, attributes: Attributes): Rule {
  const effect = attributes.outline.kind as Rule["effect"];
  const owner = `The rule \`${attributes.outline.name.text}\``;
  const matchers = MATCHERS.filter((matcher) => attributes.get(matcher));
  if (effect === "guide") attributes.require(["message"], owner, "Say what the agent should know.");
  else if (matchers.length === 0)
    attributes.require(["write"], owner, "Or match on `delete`, `read`, `exec`, `sql` or `tool`.");
  attributes.value("options");
  const match = matchers.map((matcher) => {
    const patterns = attributes.texts(matcher) ?? [];
    if (patterns.some((pattern) => pattern.trim() === ""))
      attributes.refuse(matcher, "A pattern is empty", "Remove it.");
    return [matcher, patterns] as const;
  });
  return { name, effect, match: Object.fromEntries(match), message: attributes.text("message") };
}
