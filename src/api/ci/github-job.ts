import * as z from "zod/mini";
import { refusal } from "../../runtime/ci/take-over.js";
import { parseJson, readText } from "../../runtime/store/layout.js";
import { askPlatform } from "./ask-platform.js";
import { required, type CiJob, type Variables } from "./job.js";

const REVIEWS = z.array(
  z.object({
    state: z.string(),
    environments: z.array(z.object({ name: z.optional(z.string()) })),
    user: z.object({ login: z.string(), type: z.string() }),
  }),
);
const PUSH = z.object({ repository: z.object({ fork: z.boolean() }) });

export function githubJob(variables: Variables): CiJob {
  const get = (name: string): string => required(variables, name);
  const [repository, run] = [get("GITHUB_REPOSITORY"), get("GITHUB_RUN_ID")];
  return {
    pipeline: { id: `run ${run} of ${repository}`, commit: get("GITHUB_SHA") },
    handoverDigest: () => get("TRELLIS_HANDOVER"),
    async approver(environment, signal) {
      if (get("GITHUB_EVENT_NAME") !== "push" || get("GITHUB_REF_TYPE") !== "tag")
        throw refusal("only the push of a tag is released");
      if (PUSH.safeParse(parseJson(readText(get("GITHUB_EVENT_PATH")))).data?.repository.fork !== false)
        throw refusal("this repository is a fork, or the event does not say that it is none");
      if (get("GITHUB_RUN_ATTEMPT") !== "1")
        throw refusal(
          "this is a re-run, and an earlier attempt may have acted. Find out what it did; to release again, push a new tag",
        );
      const url = `${get("GITHUB_API_URL")}/repos/${repository}/actions/runs/${run}/approvals`;
      const headers = {
        accept: "application/vnd.github+json",
        authorization: `Bearer ${get("TRELLIS_CI_TOKEN")}`,
      };
      return approverOf(
        environment,
        await askPlatform({ url, headers, shape: REVIEWS, about: "who approved this run" }, signal),
      );
    },
  };
}

/** GitHub makes an environment that does not exist, with no protection, so that a job has started proves nothing. */
function approverOf(environment: string, all: z.infer<typeof REVIEWS>): string {
  const reviews = all.filter(({ environments }) =>
    environments.some(({ name }) => name?.toLowerCase() === environment.toLowerCase()),
  );
  const rejection = reviews.find(({ state }) => state === "rejected");
  if (rejection) throw refusal(`${rejection.user.login} rejected it`);
  const approval = reviews.find(({ state, user }) => state === "approved" && user.type === "User");
  if (approval) return `${approval.user.login} on GitHub`;
  throw refusal(
    `no person approved this run for the environment "${environment}". Give it required reviewers under Settings, Environments; then push a new tag`,
  );
}
