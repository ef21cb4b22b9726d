/** An agent waits for its hook before every tool call, so a hook loads nothing of the other commands. */
async function main(args: readonly string[]): Promise<void> {
  if (args.includes("hook") && (await (await import("./hook.js")).answerIfHookCall(args))) return;
  (await import("./start.js")).start();
}

void main(process.argv.slice(2));
