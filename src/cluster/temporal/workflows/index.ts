export { trellisJob } from "./job.js";
export { trellisRun } from "./run.js";
