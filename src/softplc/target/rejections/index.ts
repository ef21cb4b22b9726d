import type { Design } from "../../compile.js";
import type { Reporter } from "../../diagnostic.js";

export function findRejections(_design: Design, _reporter: Reporter): void {}
