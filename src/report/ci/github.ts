/** A pipeline as a GitHub Actions workflow. */
import { mapValues } from "../../plan/value.js";
import {
  adviceOnSecrets,
  CACHE_FOLDER,
  fromTop,
  HANDOVER_FOLDER,
  REPORT_FOLDER,
  TRIGGERS,
  type Job,
  type Pipeline,
  type Tools,
  type Trigger,
} from "./pipeline.js";
import { jobCommands, listTools, setUpScripts, variablesOf } from "./scripts.js";
import { quoted, writeYaml } from "./yaml.js";

const DEFAULT_RUNNER = "ubuntu-24.04";
const IS_TAG = "github.ref_type == 'tag'";
const IS_NO_TAG = "github.ref_type != 'tag'";
const RELEASES = `github.event_name == 'push' && ${IS_TAG} && !github.event.repository.fork`;
const HANDOVER = "trellis-handover";

const MAKE_BIN = `bin="$(mktemp -d "$RUNNER_TEMP/trellis.XXXXXX")"
echo "TRELLIS_BIN=$bin" >> "$GITHUB_ENV"
echo "$bin" >> "$GITHUB_PATH"`;

export function renderGithub(pipeline: Pipeline): string {
  const { title, verify, release } = pipeline;
  const advice = [
    `Make "${checkName(pipeline, "pull request")}" the required check.`,
    ...(release ? [`Give the environment "${release.environment}" required reviewers.`] : []),
    ...adviceOnSecrets(verify, "Secrets of the repository"),
    ...adviceOnSecrets(release, "Secrets of the environment"),
  ];
  return writeYaml(pipeline, advice, {
    name: `Trellis ${title}`,
    on: { push: { branches: ["**"], tags: ["**"] }, pull_request: {}, merge_group: {} },
    permissions: {},
    env: mapValues(variablesOf(pipeline), (value) => quoted(literal(value))),
    jobs: {
      verify: verifyJob(pipeline),
      release: release && releaseJob(pipeline, release),
      result: resultJob(pipeline),
    },
  });
}

/** A check is known by its name and its commit, so a push must never report under a pull request's name. */
function checkName({ title, profiles }: Pipeline, trigger: Trigger, lead = "Trellis"): string {
  return `${lead} ${title}: ${trigger} (${profiles[trigger]})`;
}

function verifyJob(pipeline: Pipeline): object {
  const { slug, profiles, verify, release } = pipeline;
  const commands = jobCommands(pipeline);
  const path = quoted(fromTop(pipeline, CACHE_FOLDER));
  const prefix = `trellis-${slug}-\${{ runner.os }}-\${{ github.event_name }}-`;
  const key = `${prefix}\${{ github.run_id }}-\${{ github.run_attempt }}`;
  const env = verify.secrets.length > 0 ? secretVariables(verify) : undefined;
  const handOver = [
    // With the secrets, it can tell that a file holds one.
    { name: "Show what the release would do", id: "propose", if: RELEASES, env, run: commands.propose },
    { name: "Hand over to the release job", if: RELEASES, ...upload(pipeline, HANDOVER, HANDOVER_FOLDER) },
  ];
  return {
    name: chosenByEvent((trigger) => checkName(pipeline, trigger, "Verify")),
    "runs-on": runsOn(verify),
    permissions: { contents: "read" },
    outputs: release && { handover: "${{ steps.propose.outputs.handover }}" },
    defaults: defaults(pipeline),
    env: {
      TRELLIS_JOB: "verify",
      TRELLIS_PROFILE: chosenByEvent((trigger) => profiles[trigger]),
      // An empty text is false in an expression, which would then go on to the next trigger's value.
      TRELLIS_TOOLS: chosenByEvent((trigger) => listTools(verify.tools[trigger]) || " "),
      TRELLIS_FORCE: `\${{ ${IS_TAG} && 'yes' || '' }}`,
    },
    steps: [
      ...setUp(pipeline, Object.values(verify.tools)),
      { name: "Hold this pipeline against the workflow", run: commands.ready },
      {
        name: "Restore the cache, but never for a tag",
        if: IS_NO_TAG,
        uses: "actions/cache/restore@v5",
        with: { path, key, "restore-keys": prefix },
      },
      { name: "Verify", env, run: commands.verify },
      ...report(pipeline, "verify"),
      ...(release ? handOver : []),
      {
        name: "Save the cache",
        if: `\${{ !cancelled() && ${IS_NO_TAG} }}`,
        uses: "actions/cache/save@v5",
        with: { path, key },
      },
    ],
  };
}

function releaseJob(pipeline: Pipeline, release: NonNullable<Pipeline["release"]>): object {
  const environment = quoted(release.environment);
  return {
    name: `Release ${pipeline.title}`,
    needs: "verify",
    if: RELEASES,
    "runs-on": runsOn(release),
    environment,
    concurrency: { group: `trellis-${release.environment}`, "cancel-in-progress": false },
    permissions: { contents: "read", actions: "read" },
    defaults: defaults(pipeline),
    env: {
      TRELLIS_JOB: "release",
      TRELLIS_PROFILE: quoted(pipeline.profiles.tag),
      TRELLIS_TOOLS: listTools(release.tools),
      TRELLIS_ENVIRONMENT: environment,
    },
    steps: [
      ...setUp(pipeline, [release.tools]),
      {
        name: "Take over from the verify job",
        uses: "actions/download-artifact@v8",
        with: { name: HANDOVER, path: quoted(fromTop(pipeline, HANDOVER_FOLDER)) },
      },
      {
        name: "Release",
        env: {
          TRELLIS_CI_TOKEN: "${{ github.token }}",
          TRELLIS_HANDOVER: "${{ needs.verify.outputs.handover }}",
          ...secretVariables(release),
        },
        // A signal must reach Trellis, which then ends the action and leaves its outcome on record as unknown.
        run: `exec ${jobCommands(pipeline).release}`,
      },
      ...report(pipeline, "release"),
    ],
  };
}

/** GitHub counts a skipped job as passed. This one is never skipped. */
function resultJob(pipeline: Pipeline): object {
  const { verify, release } = pipeline;
  const demand = (job: string, wanted: string): string =>
    `[ "$${job.toUpperCase()}" = ${wanted} ] || { echo "The ${job} job's result is: $${job.toUpperCase()}" >&2; exit 1; }`;
  return {
    name: chosenByEvent((trigger) => checkName(pipeline, trigger)),
    needs: release ? ["verify", "release"] : ["verify"],
    if: "always()",
    "runs-on": runsOn(verify),
    steps: [
      {
        name: "Pass only if the jobs passed",
        shell: "bash",
        env: {
          VERIFY: "${{ needs.verify.result }}",
          ...(release && {
            RELEASE: "${{ needs.release.result }}",
            WANTED: `\${{ ${RELEASES} && 'success' || 'skipped' }}`,
          }),
        },
        run: [demand("verify", "success"), ...(release ? [demand("release", '"$WANTED"')] : [])].join("\n"),
      },
    ],
  };
}

function setUp(pipeline: Pipeline, tools: readonly Tools[]): object[] {
  const { node, hasSubmodules, hasLargeFiles } = pipeline;
  return [
    {
      uses: "actions/checkout@v6",
      with: {
        // Checks of a change and the report compare with earlier commits.
        "fetch-depth": 0,
        "persist-credentials": false,
        ...(hasSubmodules && { submodules: "recursive" }),
        ...(hasLargeFiles && { lfs: true }),
      },
    },
    { uses: "actions/setup-node@v6", with: { "node-version": quoted(node), "package-manager-cache": false } },
    { name: "Make a folder for programs", run: MAKE_BIN },
    ...setUpScripts(pipeline, tools).map(({ name, text }) => ({ name, run: text })),
  ];
}

function report(pipeline: Pipeline, job: string): object[] {
  return [
    { name: "Write the report", if: "always()", run: jobCommands(pipeline).report },
    {
      name: "Upload the report, JUnit and evidence",
      if: "always()",
      ...upload(pipeline, `trellis-${job}-report-\${{ github.run_attempt }}`, REPORT_FOLDER),
    },
  ];
}

function upload(pipeline: Pipeline, name: string, folder: string): object {
  return {
    uses: "actions/upload-artifact@v7",
    with: {
      name,
      path: quoted(fromTop(pipeline, folder)),
      "include-hidden-files": true,
      "if-no-files-found": "error",
      // A re-run finds the name taken.
      overwrite: true,
    },
  };
}

function defaults({ folder }: Pipeline): object {
  return { run: { shell: "bash", "working-directory": folder === "" ? undefined : quoted(folder) } };
}

function runsOn({ runner }: Job): unknown {
  return runner.length > 0 ? runner.map(quoted) : DEFAULT_RUNNER;
}

function secretVariables({ secrets }: Job): Record<string, string> {
  return Object.fromEntries(secrets.map((name) => [name, `\${{ secrets.${name} }}`]));
}

/** A merge queue counts as a pull request. */
function chosenByEvent(valueOf: (trigger: Trigger) => string): unknown {
  if (TRIGGERS.every((trigger) => valueOf(trigger) === valueOf("push")))
    return quoted(literal(valueOf("push")));
  const [push, request, tag] = TRIGGERS.map((trigger) => `'${valueOf(trigger).replaceAll("'", "''")}'`);
  return quoted(`\${{ github.event_name != 'push' && ${request} || ${IS_TAG} && ${tag} || ${push} }}`);
}

/** GitHub evaluates `${{` in any value. What an expression gives is not evaluated again. */
function literal(text: string): string {
  return text.replaceAll("${{", () => "${{ '$' }}{{");
}
