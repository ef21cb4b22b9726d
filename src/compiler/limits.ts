/** Far above what authors write. They make sure that compiling ends, and ends soon. */
export const LIMITS = {
  fileCharacters: 4_000_000,
  files: 1000,
  /** Blocks, brackets, strings and `if`s inside one another. */
  nesting: 100,
  useDepth: 32,
  steps: 20_000,
  /** Blocks, expressions and characters of values, once `use` and `for` are expanded. */
  expandedSize: 100_000_000,
  commandCharacters: 100_000,
  errors: 50,
} as const;
