import type { Adapter } from "../plan/adapter.js";
import { toWords } from "../plan/value.js";
import { playsScenarios, readsScenarios } from "./expectations.js";
import { openplcDownload } from "./openplc/download-signature.js";
import {
  openplcScenarios,
  openplcTools,
  plcCheck,
  plcFaults,
  plcLink,
  plcProperties,
  plcScenarios,
  plcSearch,
} from "./plc/signatures.js";
import { requirementsCovered } from "./requirements/signature.js";
import { webAdapters } from "./web/adapters.js";
import { changeAdapters } from "./change/adapters.js";
import { rtlAdapters } from "./rtl/adapters.js";

/** Every command loads this list, so an implementation is loaded only when it runs. */
export const builtinAdapters: readonly Adapter[] = [
  ...rtlAdapters,
  {
    signature: plcCheck,
    tools: [],
    run: async (args, host) => (await import("./plc/check.js")).check(args, host),
  },
  {
    signature: plcScenarios,
    tools: [],
    ...playsScenarios,
    run: async (args, host) => (await import("./plc/scenarios.js")).runScenarios(args, host),
  },
  {
    signature: plcProperties,
    tools: [],
    ...readsScenarios,
    run: async (args, host) => (await import("./plc/properties.js")).checkProperties(args, host),
  },
  {
    signature: plcSearch,
    tools: [],
    ...readsScenarios,
    run: async (args, host) => (await import("./plc/properties.js")).searchForViolations(args, host),
  },
  {
    signature: plcFaults,
    tools: [],
    ...readsScenarios,
    run: async (args, host) => (await import("./plc/faults.js")).injectFaults(args, host),
  },
  {
    signature: plcLink,
    tools: [],
    run: async (args, host) => (await import("./plc/link.js")).link(args, host),
  },
  {
    signature: openplcScenarios,
    tools: Object.values(openplcTools),
    ...playsScenarios,
    run: async (args, host) => (await import("./openplc/scenarios.js")).runScenarios(args, host),
  },
  {
    signature: openplcDownload,
    tools: [],
    run: async (args, host) => (await import("./openplc/download.js")).download(args, host),
  },
  {
    signature: requirementsCovered,
    tools: [],
    expectationsOf: (args) => toWords(args["table"] ?? null),
    run: async (args, host) => (await import("./requirements/check.js")).checkRequirements(args, host),
  },
  ...webAdapters,
  ...changeAdapters,
];
