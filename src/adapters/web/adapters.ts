import type { Adapter } from "../../plan/adapter.js";

export const webAdapters: readonly Adapter[] = [];
