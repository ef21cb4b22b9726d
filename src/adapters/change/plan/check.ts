export { checkSignatures as checkPlan } from "../ts/checks.js";
