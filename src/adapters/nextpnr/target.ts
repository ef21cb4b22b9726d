import { toWords, type ValueRecord } from "../../plan/value.js";
import { Halt, invalidCall } from "../outcome.js";

export interface Target {
  /** As nextpnr's option names it. */
  readonly chip: string;
  readonly packageName: string | undefined;
  readonly constraints: string;
  readonly megahertz: number | undefined;
  readonly seed: string;
}

/** `hx1k-tq144`, or a part number such as `iCE40UP5K-SG48I`. */
const DEVICE =
  /^(?:ice40[-_ ]?)?(?:(lp384|[lh][px][148]k|up[35]k|u[124]k)|ice5lp([124]k))(?:[-_:/ ]+([a-z]+\d+(?::4k)?)(?:i?(?:tr\w*)?))?$/;
const CHIPS = "lp384, lp1k, lp4k, lp8k, hx1k, hx4k, hx8k, up3k, up5k, u1k, u2k, u4k";
const HERTZ: Readonly<Record<string, number>> = { hz: 1, khz: 1e3, mhz: 1e6, ghz: 1e9 };
const HIGHEST_MEGAHERTZ = 100_000;

export function readTarget(args: ValueRecord): Target {
  const [device] = toWords(args["device"] ?? null);
  if (device === undefined)
    throw invalidCall(`"constraints", "frequency" and "budget" need a "device", such as "hx1k-tq144".`);
  const [, named, ultra, packageName] = DEVICE.exec(device.trim().toLowerCase()) ?? [];
  const chip = named ?? (ultra && `u${ultra}`);
  if (!chip || !CHIPS.split(", ").includes(chip)) {
    throw invalidCall(
      `${JSON.stringify(device)} is no iCE40 device. Write its chip and package, as in "hx1k-tq144". The chips are ${CHIPS}.`,
    );
  }
  const [constraints] = toWords(args["constraints"] ?? null);
  if (constraints === undefined) {
    const message = `Without a pin file the ports would land on any pins, which can damage a board. Set "constraints" to a .pcf file.`;
    throw new Halt("fail", "there is no pin file", [{ severity: "error", rule: "pins", message }]);
  }
  const [seed = "1"] = toWords(args["seed"] ?? null);
  if (!/^\d{1,9}$/.test(seed)) throw invalidCall(`The seed ${seed} is not a whole number from 0.`);
  const [frequency] = toWords(args["frequency"] ?? null);
  return {
    chip,
    packageName,
    constraints,
    seed,
    megahertz: frequency === undefined ? undefined : megahertzOf(frequency),
  };
}

function megahertzOf(text: string): number {
  const [, amount, unit = "mhz"] = /^(\d+(?:\.\d+)?) *([kmg]?hz)?$/.exec(text.trim().toLowerCase()) ?? [];
  const megahertz = (Number(amount) * (HERTZ[unit] ?? 0)) / 1e6;
  if (megahertz > 0 && megahertz < HIGHEST_MEGAHERTZ) return megahertz;
  throw invalidCall(
    `The frequency ${text} is not a number of megahertz, such as 12, or a text such as "32.768 kHz".`,
  );
}
