import { join } from "node:path";
import { statOf } from "../../runtime/files/walk.js";
import { PATHS } from "../../runtime/store/layout.js";
import type { TreeRules } from "../../runtime/work/workspace.js";

/** What `.trellis/worktree.yaml` adds in this work tree. In the main project it is only the pattern for new trees. */
export async function treeRules(root: string): Promise<TreeRules> {
  if (![PATHS.worktreeMark, PATHS.worktreeRules].every((path) => statOf(join(root, path))))
    return { policies: [], checks: [] };
  const { checkOf, readRuleFile } = await import("../import/rule-file.js");
  const { policies, norms } = readRuleFile(root, PATHS.worktreeRules);
  return {
    // The file is this tree's own, so its rules hold whatever the tree is called.
    policies: policies.map((policy) => ({
      ...policy,
      rules: policy.rules.map((rule) => ({ ...rule, worktree: undefined })),
    })),
    checks: norms.map((norm) => checkOf(norm, `worktree.${norm.id}`)),
  };
}
