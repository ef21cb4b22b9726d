/** What a CI platform says of the branch that a change is for. Its checkouts have no `origin/HEAD`. */
import { readFileSync } from "node:fs";

export interface CiBase {
  readonly targetBranch?: string;
  readonly commit?: string;
  readonly defaultBranch?: string;
}

interface GithubEvent {
  readonly merge_group?: { readonly base_sha?: string };
  readonly repository?: { readonly default_branch?: string };
}

export function ciBase(): CiBase {
  const { GITHUB_BASE_REF, CI_MERGE_REQUEST_DIFF_BASE_SHA, CI_DEFAULT_BRANCH } = process.env;
  const event = githubEvent();
  return {
    targetBranch: GITHUB_BASE_REF,
    commit: CI_MERGE_REQUEST_DIFF_BASE_SHA || event?.merge_group?.base_sha,
    defaultBranch: CI_DEFAULT_BRANCH || event?.repository?.default_branch,
  };
}

function githubEvent(): GithubEvent | undefined {
  try {
    return JSON.parse(readFileSync(process.env["GITHUB_EVENT_PATH"] ?? "", "utf8")) as GithubEvent;
  } catch {
    // A container may be given the job's variables without its files.
    return undefined;
  }
}
