// The embedded PLC simulator beside OpenPLC v3's compiler. See docs/benchmarks.md.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { medians } from "./measure.js";

const REPOSITORY = join(import.meta.dirname, "../..");
const LIBRARY = pathToFileURL(join(REPOSITORY, "dist/library/index.js")).href;
const COMMAND = [process.execPath, join(REPOSITORY, "dist/command/trellis.cjs")];
const SCANS = 10_000_000;
const PRESS_EVERY = 1000;

/** It presses the button now and then, and prints the outputs when they change, as the simulator reports them. */
const SCAN_LOOP = `#include "iec_std_lib.h"
#include "POUS.h"
TIME __CURRENT_TIME; BOOL __DEBUG;
extern MAIN RES0__INST0; extern unsigned long long common_ticktime__;
void config_init__(); void config_run__(unsigned long);
int connect_to_tcp_server(uint8_t *, uint16_t, int) { return -1; }
int send_tcp_message(uint8_t *, size_t, int) { return -1; }
int receive_tcp_message(uint8_t *, size_t, int) { return -1; }
int close_tcp_connection(int) { return -1; }
int main(int, char **args) {
  config_init__();
  MAIN &p = RES0__INST0;
  for (long scan = 0, scans = atol(args[1]), seen = -1; scan < scans; scan++) {
    p.BUTTON.value = scan % ${PRESS_EVERY} == 0;
    __CURRENT_TIME.tv_sec = scan * common_ticktime__ / 1000000000;
    __CURRENT_TIME.tv_nsec = scan * common_ticktime__ % 1000000000;
    config_run__(scan);
    long now = p.RED.value | p.AMBER.value << 1 | p.GREEN.value << 2 | p.WALK.value << 3 | p.WAITING.value << 4;
    if (now != seen) printf("%ld %ld\\n", scan, seen = now);
  }
}`;

/** A command that calls the library, and prints its own peak memory. @param {string} code */
function withLibrary(code) {
  const script = `import * as trellis from ${JSON.stringify(LIBRARY)}; ${code}; console.log(process.resourceUsage().maxRSS);`;
  return [process.execPath, "--input-type=module", "-e", script];
}

/** @param {string} stimulus @param {number} times */
function simulating(stimulus, times) {
  const once = `await trellis.simulatePlc({ sources: ["program.st"], stimulus: "${stimulus}", onValues() {} })`;
  return withLibrary(`for (let i = 0; i < ${times}; i++) if ((${once}).status !== "done") process.exit(1)`);
}

/** @param {string} name @param {string} value @param {string} [remark] */
function row(name, value, remark = "") {
  console.log(`  ${name.padEnd(44)}${value.padStart(10)}  ${remark}`);
}

/** @param {string} cwd @param {string} home */
function sourceToTrace(cwd, home) {
  console.log("\nFrom traffic-light's source to its trace (goal: 10× faster than iec2c with g++)");
  const build =
    'iec2c -f -l -p -r -R -a -I "$0/lib" program.st && g++ -std=gnu++11 -w -I "$0/core/lib" Config0.c Res0.c loop.cpp -o loop && ./loop 226';
  const sim = [...COMMAND, "plc", "sim", "program.st", "--stimulus", "stimulus.csv"];
  const times = medians(
    {
      peer: { command: ["sh", "-c", build, home], cwd },
      command: { command: sim, cwd },
      engine: { command: [...sim, "--engine", "openplc"], cwd },
      once: { command: simulating("stimulus.csv", 1), cwd },
      often: { command: simulating("stimulus.csv", 21), cwd },
    },
    9,
  );
  const [peer = NaN, command = NaN, engine = NaN, once = NaN, often = NaN] = times.values();
  row("iec2c, g++ and the program", `${peer.toFixed(0)} ms`);
  row("trellis plc sim", `${command.toFixed(0)} ms`, `${(peer / command).toFixed(1)}× faster`);
  row(
    "simulatePlc, once Trellis is loaded",
    `${((often - once) / 20).toFixed(1)} ms`,
    `${((peer * 20) / (often - once)).toFixed(0)}× faster`,
  );
  row("trellis plc sim --engine openplc", `${engine.toFixed(0)} ms`);
}

/** @param {string} cwd */
function scanRate(cwd) {
  console.log("\nScans a second on traffic-light (goal: at least 0.5× the unoptimised native code)");
  const presses = Array.from(
    { length: SCANS / PRESS_EVERY },
    (_, index) => `${index * PRESS_EVERY},1\n${index * PRESS_EVERY + 1},0\n`,
  );
  writeFileSync(join(cwd, "long.csv"), `scan,button\n${presses.join("")}${SCANS - 1},\n`);
  const times = medians(
    {
      native: { command: ["./loop", String(SCANS)], cwd },
      embedded: { command: simulating("long.csv", 1), cwd },
      startUp: { command: simulating("stimulus.csv", 1), cwd },
    },
    5,
  );
  const [native = NaN, embedded = NaN, startUp = NaN] = times.values();
  row("native", `${(SCANS / native / 1000).toFixed(1)} million`);
  for (const [name, time] of Object.entries({
    embedded: embedded - startUp,
    "embedded, with its start-up": embedded,
  }))
    row(name, `${(SCANS / time / 1000).toFixed(1)} million`, `${(native / time).toFixed(2)}×`);
}

/** @param {string} cwd */
function memory(cwd) {
  console.log("\nA scenario at a 10 ms cycle, with an output that changes in every scan (goal: flat memory)");
  writeFileSync(
    join(cwd, "ramp.st"),
    "PROGRAM main VAR_OUTPUT level : REAL; END_VAR level := level + 0.5; IF level > 100.0 THEN level := 0.0; END_IF; END_PROGRAM",
  );
  writeFileSync(
    join(cwd, "main.trellis"),
    'workflow day { use logic: std.plc { sources = ["ramp.st"], top = "main", scenarios = ["day.csv"] } }',
  );
  for (const length of ["1h", "6h", "1d"]) {
    writeFileSync(join(cwd, "day.csv"), `time,level\n0s,0..100\n${length},\n`);
    const [program = "", ...args] = withLibrary(
      'if ((await trellis.run(await trellis.load())).status !== "passed") process.exit(1)',
    );
    const start = performance.now();
    const kilobytes = Number(execFileSync(program, args, { cwd, encoding: "utf8" }));
    row(
      `${length} simulated`,
      `${(kilobytes / 1024).toFixed(0)} MiB`,
      `${((performance.now() - start) / 1000).toFixed(1)} s`,
    );
  }
}

/** @param {string} scratch */
export function plcSimulator(scratch) {
  const cwd = join(scratch, "plc");
  cpSync(join(REPOSITORY, "test/softplc/traces/traffic-light"), cwd, { recursive: true });
  writeFileSync(join(cwd, "loop.cpp"), SCAN_LOOP);
  const compiler = spawnSync("sh", ["-c", "command -v iec2c"], { encoding: "utf8" }).stdout.trim();
  if (compiler) {
    sourceToTrace(cwd, dirname(realpathSync(compiler)));
    scanRate(cwd);
  } else console.log("\nNot measured beside OpenPLC v3: its `webserver` folder is not on PATH.");
  memory(cwd);
}
