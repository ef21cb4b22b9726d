import * as z from "zod/mini";
import { refusal } from "../../runtime/ci/take-over.js";
import { askPlatform } from "./ask-platform.js";
import { required, type CiJob, type Variables } from "./job.js";

const DEPLOYMENTS = z.array(
  z.object({
    created_at: z.string(),
    deployable: z.nullish(
      z.object({ id: z.number(), name: z.string(), pipeline: z.object({ id: z.number() }) }),
    ),
  }),
);
const PAGE_SIZE = 100;
const MAX_PAGES = 50;
/** The names that GitLab gives to access tokens' users and to service accounts. */
const BOT = /^(?:(?:project|group)_\d+_bot|service_account_)/;

export function gitlabJob(variables: Variables): CiJob {
  const get = (name: string): string => required(variables, name);
  return {
    pipeline: {
      id: `pipeline ${get("CI_PIPELINE_ID")} of ${get("CI_PROJECT_PATH")}`,
      commit: get("CI_COMMIT_SHA"),
    },
    handoverDigest: () => undefined,
    async approver(environment, signal) {
      if (!variables["CI_COMMIT_TAG"] || variables["CI_MERGE_REQUEST_IID"])
        throw refusal("only a tag is released");
      if (variables["CI_JOB_MANUAL"] !== "true")
        throw refusal("this is no manual job, so nobody approved it");
      if (variables["CI_ENVIRONMENT_NAME"] !== environment)
        throw refusal(`this job is not one of the environment "${environment}"`);
      const login = get("GITLAB_USER_LOGIN");
      if (BOT.test(login)) throw refusal(`${login} started this job, and is no person`);
      const count = variables["CI_JOB_RETRY_COUNT"];
      if (count ? count !== "0" : await hasEarlierTry(get, signal))
        throw refusal(
          "this job is a retry, and an earlier try may have acted. Find out what it did; to release again, run a new pipeline",
        );
      return `${login} on GitLab`;
    },
  };
}

/** Before 19.3 no variable tells of a retry, and a job's token cannot list jobs. But each try is a deployment. */
async function hasEarlierTry(get: (name: string) => string, signal: AbortSignal): Promise<boolean> {
  const [job, pipeline, began] = [
    get("CI_JOB_ID"),
    get("CI_PIPELINE_ID"),
    Date.parse(get("CI_PIPELINE_CREATED_AT")),
  ];
  const query = new URLSearchParams({
    environment: get("CI_ENVIRONMENT_NAME"),
    order_by: "id",
    sort: "desc",
    per_page: String(PAGE_SIZE),
  });
  const address = `${get("CI_API_V4_URL")}/projects/${get("CI_PROJECT_ID")}/deployments?${query.toString()}`;
  const question = {
    headers: { "job-token": get("CI_JOB_TOKEN") },
    shape: DEPLOYMENTS,
    about: "whether this job is a retry",
  };
  const tries = new Set<string>();
  for (let page = 1; page <= MAX_PAGES; page++) {
    const deployments = await askPlatform({ ...question, url: `${address}&page=${page}` }, signal);
    for (const { deployable } of deployments)
      if (String(deployable?.pipeline.id) === pipeline && deployable?.name === get("CI_JOB_NAME"))
        tries.add(String(deployable.id));
    if (
      deployments.length === PAGE_SIZE &&
      !deployments.some(({ created_at }) => Date.parse(created_at) < began)
    )
      continue;
    // A list that lacks even this job says nothing of others.
    if (tries.has(job)) return tries.size > 1;
    break;
  }
  throw refusal("GitLab's list of deployments does not show whether this job is a retry");
}
