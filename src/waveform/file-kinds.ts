export function isTableFile(name: string): boolean {
  return /\.(?:csv|tsv|txt)$/i.test(name);
}

/** A table or a diagram. */
export function isScenarioFile(name: string): boolean {
  return isTableFile(name) || /\.(?:json5?|wavedrom)$/i.test(name);
}
