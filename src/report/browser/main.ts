/** The report's only script. Without it the page is whole, but its waveforms do not zoom. */
import { attachViewer } from "./viewer.js";

for (const figure of document.querySelectorAll<HTMLElement>("figure.waves")) attachViewer(figure);

let openedToPrint: HTMLDetailsElement[] = [];
addEventListener("beforeprint", () => {
  openedToPrint = [...document.querySelectorAll<HTMLDetailsElement>("details:not([open])")];
  for (const details of openedToPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedToPrint) details.open = false;
});
