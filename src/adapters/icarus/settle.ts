/** In vvp's assembly: a thread that starts by waiting for an event, up to the line that starts it. */
const WAITING_THREAD = /^(T_\d+) ;\n( +%wait E_\w+;\n)([^]*?)^ +\.thread \1(, \$push)?;$/gm;
/** Such a block would object to registers that are still unknown, which no simulator makes it do. */
const RAISES_ALARM = /%vpi_call\S* \d+ \d+ "\$(?:error|fatal|stop|finish)"/;

/**
 * Makes every level-sensitive `always` block run once after the first inputs are applied, as
 * `always_comb` does. SystemVerilog gives `reg state = 2` its value before any block waits, so a
 * block that reads only such registers would stay unknown until one of them changed.
 */
export function settleAtStart(assembly: string): string {
  return assembly.replace(
    WAITING_THREAD,
    // Icarus marks level-sensitive threads with `$push`.
    (thread, label: string, wait: string, body: string, isLevelSensitive: string | undefined) =>
      isLevelSensitive === undefined || RAISES_ALARM.test(body)
        ? thread
        : `${label}_start ;\n    %delay 0, 0;\n    %delay 0, 0;\n    %jmp ${label}_body;\n` +
          `${label} ;\n${wait}${label}_body ;\n${body}    .thread ${label}_start, $push;`,
  );
}
