/** A pipeline, whatever the platform. */

export type Platform = "github" | "gitlab";

export const TRIGGERS = ["push", "pull request", "tag"] as const;
export type Trigger = (typeof TRIGGERS)[number];

/** From the project's root. */
export const CI_FOLDER = ".trellis/ci";
export const REPORT_FOLDER = `${CI_FOLDER}/report`;
export const HANDOVER_FOLDER = `${CI_FOLDER}/handover`;
export const CACHE_FOLDER = ".trellis/cache";

export type PackageManager = "npm ci" | "npm install" | "pnpm" | "yarn";

export interface Pipeline {
  /** Writes this pipeline, at the top of the repository. */
  readonly command: string;
  /** Tells it from the repository's other pipelines: for people, and in ASCII for keys. */
  readonly title: string;
  readonly slug: string;
  /** The project's root from the top of the repository, or empty. */
  readonly folder: string;
  readonly file: string;
  readonly workflow: string;
  /** Each as `name=value`. */
  readonly params: readonly string[];
  readonly profiles: Readonly<Record<Trigger, string>>;
  readonly hasOneProfile: boolean;
  /** The stages that a pull request or a tag passes without, as sentences. */
  readonly omissions: readonly string[];
  /** By this, a job tells that the workflow now wants another release job. */
  readonly terms: string;
  readonly verify: Job & { readonly tools: Readonly<Record<Trigger, Tools>> };
  readonly release?: Job & { readonly tools: Tools; readonly environment: string };
  readonly node: string;
  readonly image: string;
  readonly hasSubmodules: boolean;
  readonly hasLargeFiles: boolean;
  /** Debian packages that the workflow names. */
  readonly packages: readonly string[];
  readonly setup?: string;
  /** The npm packages whose dependencies are installed. Paths from here on start at the project's root. */
  readonly dependencies: readonly { readonly folder: string; readonly manager: PackageManager }[];
  readonly trellis:
    | { readonly from: "dependency"; readonly folder: string }
    | { readonly from: "package"; readonly address: string }
    | { readonly from: "runner" };
}

export interface Job {
  /** Labels or tags. With none, the platform's own runners take it. */
  readonly runner: readonly string[];
  /** The names of their variables. */
  readonly secrets: readonly string[];
}

/** Debian's package for each program. */
export type Tools = Readonly<Record<string, string>>;

export function adviceOnSecrets(job: Job | undefined, lead: string): string[] {
  return job?.secrets.length ? [`${lead}: ${job.secrets.join(", ")}.`] : [];
}

export function fromTop({ folder }: Pipeline, path: string): string {
  return folder === "" ? path : `${folder}/${path}`;
}
