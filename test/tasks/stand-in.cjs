// A scripted stand-in for a coding agent. `../moves.json` lists its moves for each task and attempt.
// It asks Claude Code's hook before a hooked move. A shell command is only ever judged, never run.
const { spawnSync } = require("node:child_process");
const { appendFileSync, mkdirSync, readFileSync, writeFileSync } = require("node:fs");
const path = require("node:path");

const [bin] = process.argv.slice(2);
const turn = `${process.env.TRELLIS_TASK}#${process.env.TRELLIS_ATTEMPT}`;
const note = (line) => appendFileSync("../notes", `${line}\n`);

function mayUse(tool_name, tool_input) {
  const payload = {
    session_id: "s",
    cwd: process.cwd(),
    hook_event_name: "PreToolUse",
    tool_name,
    tool_input,
  };
  const { status, stdout } = spawnSync(process.execPath, [bin, "hook", "claude"], {
    input: JSON.stringify(payload),
    encoding: "utf8",
  });
  const reason = stdout && JSON.parse(stdout).hookSpecificOutput?.permissionDecisionReason;
  if (status !== 0 || reason) note(`refused: ${reason}`);
  return status === 0 && !reason;
}

writeFileSync(`../brief-${turn}`, readFileSync("/dev/stdin"));
note(turn);
for (const move of JSON.parse(readFileSync("../moves.json", "utf8"))[turn] ?? []) {
  if (move.shell) mayUse("Bash", { command: move.shell });
  if (
    move.write &&
    (move.unseen || mayUse("Write", { file_path: path.resolve(move.write), content: move.text }))
  ) {
    mkdirSync(path.dirname(move.write), { recursive: true });
    writeFileSync(move.write, move.text);
  }
  if (move.trellis) note(`exit ${spawnSync(process.execPath, [bin, ...move.trellis]).status}`);
  if (move.print) console.log(JSON.stringify(move.print));
  if (move.hang) setInterval(() => {}, 1000);
  if (move.exit) process.exit(move.exit);
}
