export { describeWave, type WaveInfo, type WaveProbe } from "./info.js";
export { drawView, type ViewOptions, viewWave, type WaveView } from "./show.js";
export { WaveError } from "../vcd/index.js";
