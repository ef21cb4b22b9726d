/** A pipeline as GitLab CI configuration. Jobs bear its name, so one repository can `include` several. */
import { mapValues } from "../../plan/value.js";
import {
  adviceOnSecrets,
  CACHE_FOLDER,
  fromTop,
  HANDOVER_FOLDER,
  REPORT_FOLDER,
  type Job,
  type Pipeline,
  type Tools,
  type Trigger,
} from "./pipeline.js";
import { jobCommands, listTools, setUpScripts, variablesOf } from "./scripts.js";
import { quoted, writeYaml } from "./yaml.js";

const IS_REQUEST = '$CI_PIPELINE_SOURCE == "merge_request_event"';
const HAS_REQUEST = "$CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS";

/** Any pipeline of a branch with a merge request may be the one that lets it merge, so none of those is a `fast` one. */
const RULES: readonly (readonly [condition: string, trigger: Trigger])[] = [
  [IS_REQUEST, "pull request"],
  ["$CI_COMMIT_TAG", "tag"],
  [HAS_REQUEST, "pull request"],
  ["$CI_COMMIT_BRANCH", "push"],
];

export function renderGitlab(pipeline: Pipeline): string {
  const { slug, verify, release } = pipeline;
  const advice = [
    'Turn on "Pipelines must succeed", and leave "Skipped pipelines are considered successful" off.',
    ...(release
      ? [`Protect the release tags and, if you can, the environment "${release.environment}".`]
      : []),
    ...adviceOnSecrets(verify, "Masked variables"),
    ...adviceOnSecrets(release, "Masked and protected variables of the environment"),
  ];
  return writeYaml(pipeline, advice, {
    workflow: {
      rules: [
        // The merge request has a pipeline of its own for that push.
        { if: `${HAS_REQUEST} && $CI_PIPELINE_SOURCE == "push"`, when: "never" },
        { if: IS_REQUEST },
        { if: "$CI_COMMIT_TAG || $CI_COMMIT_BRANCH" },
      ],
    },
    [`verify:${slug}`]: verifyJob(pipeline),
    [`release:${slug}`]: release && releaseJob(pipeline, release),
  });
}

function verifyJob(pipeline: Pipeline): object {
  const { slug, profiles, verify, release } = pipeline;
  const commands = jobCommands(pipeline);
  const others = release?.secrets.filter((name) => !verify.secrets.includes(name)) ?? [];
  return {
    stage: "test",
    ...machine(pipeline, verify),
    rules: RULES.map(([condition, trigger]) => ({
      if: condition,
      variables: {
        TRELLIS_PROFILE: quoted(profiles[trigger]),
        TRELLIS_TOOLS: quoted(listTools(verify.tools[trigger])),
        TRELLIS_FORCE: quoted(trigger === "tag" ? "yes" : ""),
      },
    })),
    allow_failure: false,
    dependencies: [],
    variables: variables(pipeline, { TRELLIS_JOB: "verify" }),
    cache: {
      key: `trellis-${slug}-$CI_COMMIT_REF_SLUG`,
      paths: [quoted(fromTop(pipeline, CACHE_FOLDER))],
      when: "always",
    },
    // GitLab gives a variable with no environment to every job.
    before_script: [
      ...(others.length > 0 ? [`unset ${others.join(" ")}`] : []),
      ...setUp(pipeline, Object.values(verify.tools)),
    ],
    script: [
      ...withReport(`${commands.ready} && ${commands.verify}`, pipeline),
      ...(release ? [`if [ -n "\${CI_COMMIT_TAG:-}" ]; then ${commands.propose}; fi`] : []),
    ],
    artifacts: artifacts(pipeline, release ? [HANDOVER_FOLDER] : []),
  };
}

function releaseJob(pipeline: Pipeline, release: NonNullable<Pipeline["release"]>): object {
  const { slug, profiles } = pipeline;
  const environment = quoted(release.environment);
  return {
    stage: "deploy",
    ...machine(pipeline, release),
    needs: [{ job: `verify:${slug}`, artifacts: true }],
    rules: [{ if: "$CI_COMMIT_TAG", when: "manual", allow_failure: false }],
    when: "manual",
    manual_confirmation: "This does what the end of the verify job's log describes, and it cannot be undone.",
    // A manual job may fail by default, and its pipeline would pass without it.
    allow_failure: false,
    interruptible: false,
    retry: 0,
    timeout: "6h",
    environment,
    resource_group: `trellis-${release.environment}`,
    variables: variables(pipeline, {
      TRELLIS_JOB: "release",
      TRELLIS_PROFILE: profiles.tag,
      TRELLIS_TOOLS: listTools(release.tools),
      TRELLIS_ENVIRONMENT: release.environment,
    }),
    cache: [],
    // The verify job's report came with its artifacts, and must not pass for this job's.
    before_script: [`rm -rf "./$TRELLIS_FOLDER/${REPORT_FOLDER}"`, ...setUp(pipeline, [release.tools])],
    script: withReport(jobCommands(pipeline).release, pipeline),
    artifacts: artifacts(pipeline, []),
  };
}

function machine({ image }: Pipeline, { runner }: Job): object {
  return { image: quoted(image), tags: runner.length > 0 ? runner.map(quoted) : undefined };
}

function variables(pipeline: Pipeline, own: Readonly<Record<string, string>>): object {
  const values = { TRELLIS_FOLDER: pipeline.folder || ".", ...variablesOf(pipeline), ...own };
  return {
    // Checks of a change and the report compare with earlier commits.
    GIT_DEPTH: quoted("0"),
    ...(pipeline.hasSubmodules && { GIT_SUBMODULE_STRATEGY: "recursive" }),
    ...mapValues(values, (value) =>
      /[$%]/.test(value) ? { value: quoted(value), expand: false } : quoted(value),
    ),
  };
}

function setUp(pipeline: Pipeline, tools: readonly Tools[]): string[] {
  return [
    'cd "./$TRELLIS_FOLDER"',
    'TRELLIS_BIN="$(mktemp -d)"',
    'export TRELLIS_BIN PATH="$TRELLIS_BIN:$PATH"',
    ...setUpScripts(pipeline, tools).map(({ text }) => text),
  ];
}

/** Not in `after_script`, which has another PATH and cannot fail a job. */
function withReport(command: string, pipeline: Pipeline): string[] {
  return [
    "status=0",
    `${command} || status=$?`,
    `${jobCommands(pipeline).report} || [ "$status" -ne 0 ]`,
    '[ "$status" -eq 0 ] || exit "$status"',
  ];
}

function artifacts(pipeline: Pipeline, more: readonly string[]): object {
  return {
    when: "always",
    paths: [REPORT_FOLDER, ...more].map((folder) => quoted(fromTop(pipeline, folder))),
    reports: { junit: quoted(fromTop(pipeline, `${REPORT_FOLDER}/junit.xml`)) },
  };
}
