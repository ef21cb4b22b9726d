/** Where agents keep a project's hook settings, as globs from its root. */
export const HOOK_SETTINGS: readonly string[] = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".cursor/hooks.json",
  ".github/hooks/*.json",
  ".windsurf/hooks.json",
  ".devin/hooks.json",
  ".codex/hooks.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".trae/hooks.json",
  ".trae/cli/hooks.json",
];

/** The same for all of a user's projects, from the home folder. */
export const USER_HOOK_SETTINGS: readonly string[] = [
  "~/.claude/settings.json",
  "~/.claude/settings.local.json",
  "~/.cursor/hooks.json",
  "~/.copilot/hooks/*.json",
  "~/.codeium/windsurf/hooks.json",
  "~/.codex/hooks.json",
  "~/.codex/config.toml",
  "~/.gemini/settings.json",
  "~/.trae/hooks.json",
  "~/.trae-cn/hooks.json",
];
