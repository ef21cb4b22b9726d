// Loaded into the real command with `--require`. It sends the process SIGKILL at its Nth change to the disk.
const fs = require("node:fs");

const { at, mode } = JSON.parse(process.env.KILL);
const CHANGES = ["appendFileSync", "writeFileSync", "copyFileSync", "renameSync", "rmSync", "mkdirSync"];
let count = 0;

for (const name of [...CHANGES, "truncateSync", "fsyncSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const isRecord = name === "appendFileSync" && /^\{"at":"[^"]*","type":/.test(args[1]);
    if ((mode !== "any change" && !isRecord) || ++count !== at) return real(...args);
    if (mode === "torn record") real(args[0], args[1].slice(0, args[1].length / 2));
    if (mode === "after a record") real(...args);
    return process.kill(process.pid, "SIGKILL");
  };
}
