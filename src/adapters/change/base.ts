import { toText, type ValueRecord } from "../../plan/value.js";
import { Halt } from "../outcome.js";
import { ciBase } from "./ci-base.js";
import { askGit, git, tryGit, type Place } from "./git.js";

export { changedFiles, textsAt, type ChangedFile } from "./files.js";

export interface Base {
  /** A commit; in a repository that has none, the empty tree. */
  readonly commit: string;
  readonly head: string | undefined;
  /** For a summary, as in "1a2b3c4 (merge base with main)". */
  readonly label: string;
}

interface Candidate {
  readonly commit: string;
  readonly why: string;
}

const DEFAULT_BRANCHES = [
  "refs/remotes/origin/HEAD",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
  "refs/heads/main",
  "refs/heads/master",
];
const DEEPEN =
  "Run `git fetch --unshallow` and fetch that branch; in GitHub Actions, check out with `fetch-depth: 0`.";

/** The commit that a change is judged against, from the arguments `base` and `start`. Throws a `Halt` if there is none. */
export async function findBase(args: ValueRecord, place: Place): Promise<Base> {
  const [given, start] = [toText(args["base"] ?? null), toText(args["start"] ?? null)];
  const [isShallow, head] = await Promise.all([shallowness(place), commitOf(place, "HEAD")]);
  if (head === undefined && (given === "" || given === "HEAD")) {
    const commit = (await git(place, ["hash-object", "-t", "tree", "--stdin"])).toString().trim();
    return { commit, head, label: "the empty tree (no commit yet)" };
  }
  const history = new History(place, isShallow);
  const { commit, why } =
    given === "" ? await history.oldest(start) : await history.required([given], `merge base with ${given}`);
  return { commit, head, label: `${commit.slice(0, 7)} (${why})` };
}

/** For an adapter's `factsOf`. */
export async function baseFacts(
  args: ValueRecord,
  root: string,
  { withHead = false } = {},
): Promise<Record<string, string>> {
  const base = await findBase(args, { root }).catch(() => undefined);
  return { "base commit": base?.commit ?? "none", ...(withHead && { "head commit": base?.head ?? "none" }) };
}

function noBase(summary: string, message: string): Halt {
  return new Halt("invalid", summary, [{ severity: "error", message }]);
}

async function shallowness(place: Place): Promise<boolean> {
  const { exitCode, bytes, complaint } = await tryGit(place, ["rev-parse", "--is-shallow-repository"]);
  if (exitCode === 0) return bytes.toString().trim() === "true";
  throw noBase(
    "there is no git repository to compare with",
    complaint.includes("not a git repository")
      ? "This check compares the project with a commit. Run `git init`, and commit the project as it was before the change."
      : `git cannot read the repository: ${complaint.trim()}`,
  );
}

function commitOf(place: Place, revision: string): Promise<string | undefined> {
  return askGit(place, "rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`);
}

class History {
  constructor(
    private readonly place: Place,
    private readonly isShallow: boolean,
  ) {}

  /** The older of where the run and the branch began, so that a commit hides nothing. */
  async oldest(start: string): Promise<Candidate> {
    const branch = await this.branchPoint();
    const run = start === "" ? undefined : await this.required([start], "where the run began");
    if (branch && run) {
      const common = await askGit(this.place, "merge-base", branch.commit, run.commit);
      if (common === undefined || common === branch.commit) return branch;
      return common === run.commit ? run : { commit: common, why: "before the run and the branch began" };
    }
    const only = branch ?? run;
    if (only) return only;
    if (this.isShallow) throw this.tooShallow("the default branch");
    return this.required(["HEAD"], "HEAD, as no default branch was found");
  }

  /** The merge base of HEAD and the first of these spellings of one revision that exists. */
  async required(spellings: readonly string[], why: string): Promise<Candidate> {
    const name = `\`${spellings.at(-1)}\``;
    for (const spelling of spellings) {
      const tip = await commitOf(this.place, spelling);
      if (tip === undefined) continue;
      const commit = await askGit(this.place, "merge-base", tip, "HEAD");
      if (commit !== undefined) return { commit, why };
      if (this.isShallow) break;
      throw noBase(
        "the base is unrelated",
        `${name} and HEAD have no commit in common. Set \`base\` to an ancestor.`,
      );
    }
    if (this.isShallow) throw this.tooShallow(name);
    throw noBase(
      "the base is unknown",
      `git knows no commit ${name}. Fetch it, or set \`base\` to one that it knows.`,
    );
  }

  private async branchPoint(): Promise<Candidate | undefined> {
    const { targetBranch: target, commit: stated, defaultBranch: named } = ciBase();
    if (target) return this.required([`origin/${target}`, target], `merge base with ${target}`);
    if (stated) return this.required([stated], "base of the merge request");
    const refs = [...(named ? [`refs/remotes/origin/${named}`] : []), ...DEFAULT_BRANCHES];
    const listing = await git(this.place, ["for-each-ref", "--format=%(refname)", ...refs]);
    const present = listing.toString().split("\n");
    for (const ref of refs.filter((each) => present.includes(each))) {
      const name = ref.replace(/^refs\/\w+\//, "");
      const commit = await askGit(this.place, "merge-base", ref, "HEAD");
      if (commit !== undefined) return { commit, why: `merge base with ${name}` };
      if (this.isShallow) throw this.tooShallow(`\`${name}\``);
    }
    return named ? this.required([named], `merge base with ${named}`) : undefined;
  }

  private tooShallow(name: string): Halt {
    return noBase(
      "the clone is too shallow",
      `This shallow clone lacks the commit where HEAD left ${name}. ${DEEPEN}`,
    );
  }
}
