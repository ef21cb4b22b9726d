import { MARK } from "../simulation/simulation.js";

export const MODEL = "Vmodel";

/** The program around a Verilator model. Its own `--main` can neither dump a bench from outside nor end one. */
export function mainProgram(dumpFile: string): string {
  return `#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
#include "verilated.h"
#include "verilated_vcd_c.h"
#include "${MODEL}.h"

// Takes the place of the C library's, so that every file that the model opens is told.
extern "C" FILE* fopen(const char* name, const char* mode) {
  std::fprintf(stderr, "${MARK}open %s %s\\n", mode, name);
  return std::freopen(name, mode, fdopen(dup(2), "w"));
}

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  VerilatedContext context;
  context.commandArgs(argc, argv);
  context.fatalOnError(false);
  context.traceEverOn(true);
  ${MODEL} model{&context};
  VerilatedVcdC dump;
  if (*context.commandArgsPlusMatch("trellis_dump")) {
    model.trace(&dump, 99);
    dump.open("${dumpFile}");
  }
  const char* until = std::strchr(context.commandArgsPlusMatch("trellis_until="), '=');
  const long double limit = until ? std::roundl(std::strtold(until + 1, nullptr) * std::pow(10.0L, -9 - context.timeprecision())) : INFINITY;
  bool reachedLimit = false;
  for (;;) {
    model.eval();
    if (dump.isOpen()) dump.dump(context.time());
    if (context.gotFinish() || (!until && !model.eventsPending())) break;
    if ((reachedLimit = !model.eventsPending() || model.nextTimeSlot() > limit)) {
      if (dump.isOpen() && limit > context.time()) dump.dump(static_cast<uint64_t>(limit));
      break;
    }
    context.time(model.nextTimeSlot());
  }
  std::printf("${MARK}%s\\n", reachedLimit ? "until" : "final");
  model.final();
  dump.close();
  return context.gotError();
}
`;
}
