/** The C++ program that runs what `iec2c` generated, on a virtual clock. Only checked names reach its text. */
import { blockOf, isOf, isOwn, TIMES, type Design, type Place, type Signal } from "../../softplc/index.js";

/** How long one scan may take before it counts as endless. */
export const WATCHDOG_SECONDS = 10;

/*
 * Its arguments are two files. The first holds the number of scans, a count and the numbers of the watched
 * signals, and then lines of "scan signal value". The second gets "scan value..." for each scan that changes
 * a watched value, and then "end", or "stop scan reason".
 */
const RUNTIME = String.raw`
TIME __CURRENT_TIME;
BOOL __DEBUG;
int connect_to_tcp_server(uint8_t *, uint16_t, int) { return -1; }
int send_tcp_message(uint8_t *, size_t, int) { return -1; }
int receive_tcp_message(uint8_t *, size_t, int) { return -1; }
int close_tcp_connection(int) { return -1; }

template <class t> auto unwrap(t &held, int) -> decltype((void)held.flags, (held.value)) { return held.value; }
template <class t> t &unwrap(t &bare, long) { return bare; }
#define held(variable) unwrap(variable, 0)

struct port { char kind; size_t size; void *at; bool is_driven; STRING given, seen; };
template <class t> port port_of(char kind, t &value) { return port{kind, sizeof value, &value}; }

static FILE *trace;
static volatile long long scan, scan_when_checked = -1;

static void stop(int cause) {
  if (cause == SIGALRM && scan != scan_when_checked) { scan_when_checked = scan; alarm(${WATCHDOG_SECONDS}); return; }
  fprintf(trace, "\nstop %lld %s\n", scan, cause == SIGALRM ? "endless" : cause == SIGFPE ? "division" : "crash");
  fflush(trace);
  _exit(0);
}

static void parse(port &p, const char *text) {
  void *to = &p.given;
  unsigned long long whole = strtoull(text, 0, 10);
  if (p.kind == 's') {
    p.given = STRING();
    for (p.given.len = 0; sscanf(text + 1 + 2 * p.given.len, "%2hhx", p.given.body + p.given.len) == 1;) p.given.len++;
  } else if (p.kind == 't') {
    ((TIME *)to)->tv_sec = (long long)whole / 1000000000;
    ((TIME *)to)->tv_nsec = (long long)whole % 1000000000;
  } else if (p.kind == 'r') {
    if (p.size == 4) *(float *)to = strtod(text, 0); else *(double *)to = strtod(text, 0);
  } else if (p.size == 1) *(uint8_t *)to = whole;
  else if (p.size == 2) *(uint16_t *)to = whole;
  else if (p.size == 4) *(uint32_t *)to = whole;
  else *(uint64_t *)to = whole;
  p.is_driven = true;
}

static void print(const port &p) {
  void *at = p.at;
  if (p.kind == 's') {
    fputs(" s", trace);
    for (int i = 0; i < ((STRING *)at)->len && i < STR_MAX_LEN; i++) fprintf(trace, "%02x", ((STRING *)at)->body[i]);
  } else if (p.kind == 't') fprintf(trace, " %lld", ((TIME *)at)->tv_sec * 1000000000LL + ((TIME *)at)->tv_nsec);
  else if (p.kind == 'r') fprintf(trace, " %.17g", p.size == 4 ? *(float *)at : *(double *)at);
  else fprintf(trace, " %llu", (unsigned long long)(p.size == 1 ? *(uint8_t *)at : p.size == 2 ? *(uint16_t *)at : p.size == 4 ? *(uint32_t *)at : *(uint64_t *)at));
}

static int run(port *ports, int port_count, char **files) {
  FILE *stimulus = fopen(files[0], "r");
  long long scans, due;
  int watched_count, driven_count = 0, target;
  if (!stimulus || !(trace = fopen(files[1], "w")) || fscanf(stimulus, "%lld %d", &scans, &watched_count) != 2) return 1;
  port **watched = new port *[watched_count], **driven = new port *[port_count];
  for (int i = 0; i < watched_count && fscanf(stimulus, "%d", &target) == 1; i++) watched[i] = ports + target;
  int causes[] = {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGALRM};
  for (int cause : causes) signal(cause, stop);
  alarm(1);
  char text[300];
  bool is_due = fscanf(stimulus, "%lld %d %299s", &due, &target, text) == 3;
  for (scan = 0; scan < scans; scan++) {
    for (; is_due && due <= scan; is_due = fscanf(stimulus, "%lld %d %299s", &due, &target, text) == 3) {
      port &p = ports[target];
      if (!p.is_driven) driven[driven_count++] = &p;
      if (text[0] != '=') parse(p, text); else memcpy(&p.given, p.at, p.size), p.is_driven = true;
    }
    for (int i = 0; i < driven_count; i++) memcpy(driven[i]->at, &driven[i]->given, driven[i]->size);
    __CURRENT_TIME.tv_sec = scan * common_ticktime__ / 1000000000;
    __CURRENT_TIME.tv_nsec = scan * common_ticktime__ % 1000000000;
    config_run__(scan);
    bool has_changed = scan == 0;
    for (int i = 0; i < watched_count; i++) has_changed = has_changed || memcmp(watched[i]->at, &watched[i]->seen, watched[i]->size);
    if (!has_changed) continue;
    fprintf(trace, "%lld", scan);
    for (int i = 0; i < watched_count; i++) print(*watched[i]), memcpy(&watched[i]->seen, watched[i]->at, watched[i]->size);
    fputc('\n', trace);
  }
  fputs("end\n", trace);
  return fclose(trace) != 0;
}`;

/** `located` is the text of `LOCATED_VARIABLES.h`, which has a line for each use of an address. */
export function scanLoop({ controller }: Design, ports: readonly Signal[], located: string): string {
  const addresses = new Map(
    [...located.matchAll(/^__LOCATED_VAR\((\w+),(\w+),/gm)].map(([, type, name]) => [name, type]),
  );
  return `#include <signal.h>
#include <unistd.h>
#include "Config0.c"
#include "Res0.c"
${controller.instances.map(({ variable }) => `#undef ${variable.name.toUpperCase()}`).join("\n")}
${[...addresses].map(([name, type]) => `${type} *${name} = new ${type}();`).join("\n")}
${RUNTIME}

int main(int, char **arguments) {
  config_init__();
  static port ports[${ports.length + 1}];
  ${ports.map((signal, index) => `ports[${index}] = port_of('${kindOf(signal)}', ${access(signal.place)});`).join("\n  ")}
  return run(ports, ${ports.length}, arguments + 1);
}
`;
}

function kindOf({ type }: Signal): string {
  return isOf(type, "string") ? "s" : isOf(type, "real") ? "r" : isOf(type, ...TIMES) ? "t" : "w";
}

function access(place: Place): string {
  switch (place.kind) {
    case "variable": {
      const { address, key, name, type } = place.variable.global ?? place.variable;
      if (address) return `(*__${address.text.slice(1).replaceAll(".", "_")})`;
      return blockOf(type)?.kind === "program" ? `RES0__${name.toUpperCase()}` : `(*__GET_GLOBAL_${key}())`;
    }
    case "field": {
      const { of, field } = place;
      if (!isOwn(field)) return access({ ...place, kind: "variable", variable: field });
      const step = blockOf(of.type)?.chart?.steps.findIndex(({ variable }) => variable === field) ?? -1;
      return step < 0 ? `held(${access(of)}.${field.key})` : `${access(of)}.__step_list[${step}]`;
    }
    case "element": {
      const offsets = place.indices.map(({ index, bounds }) =>
        index.kind === "constant" ? BigInt(index.value) - bounds.low : 0n,
      );
      return `held(${access(place.of)}.table${offsets.map((offset) => `[${offset}]`).join("")})`;
    }
    case "bit":
      return access(place.of);
  }
}
