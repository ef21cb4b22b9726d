import { Halt, type Judgement } from "../../outcome.js";

const unavailable = (): Promise<Judgement> =>
  Promise.reject(new Halt("error", "this check is not built yet", []));

export const checkSignatures = unavailable;
export const checkExportsTested = unavailable;
export const checkCompletion = unavailable;
export const reportImpact = unavailable;
