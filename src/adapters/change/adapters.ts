import type { Adapter } from "../../plan/adapter.js";

export const changeAdapters: readonly Adapter[] = [];
