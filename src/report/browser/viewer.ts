import type { Interval, Recording } from "../../waveform/recording.js";
import { viewText } from "../waves/axis.js";
import { drawChart, NARROW_WIDTH, plotOf } from "../waves/chart.js";
import { openingView, panned, startView, zoomed } from "../waves/view.js";

/** The keys, and the buttons' `data-move`. */
const KEYS: Readonly<Record<string, string>> = {
  "+": "in",
  "=": "in",
  "-": "out",
  ArrowLeft: "earlier",
  ArrowRight: "later",
  Home: "start",
  End: "end",
  "0": "all",
  d: "difference",
};

export function attachViewer(figure: HTMLElement): void {
  const [canvas, toolbar, status, data] = [".canvas", ".toolbar", ".view", "script"].map((selector) =>
    figure.querySelector<HTMLElement>(selector),
  );
  if (!canvas || !toolbar || !status || !data) return;
  const viewer = new Viewer(JSON.parse(data.textContent) as Recording, canvas, status);
  figure.classList.add("live");
  toolbar.hidden = false;
  toolbar.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement) viewer.move(target.dataset["move"]);
  });
  figure.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && viewer.move(KEYS[event.key]))
      event.preventDefault();
  });
}

class Viewer {
  private view: Interval;
  private width = 0;
  private draggedFrom: number | undefined;

  constructor(
    private readonly recording: Recording,
    private readonly canvas: HTMLElement,
    private readonly status: HTMLElement,
  ) {
    this.view = openingView(recording);
    if (innerWidth < NARROW_WIDTH && recording.difference) this.view = this.viewAfter("in") ?? this.view;
    new ResizeObserver(() => {
      if (canvas.clientWidth !== this.width) requestAnimationFrame(() => this.show(this.view));
    }).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.draggedFrom = event.clientX;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ clientX }) => {
      if (this.draggedFrom === undefined) return;
      this.panBy(this.draggedFrom - clientX);
      this.draggedFrom = clientX;
    });
    canvas.addEventListener("lostpointercapture", () => (this.draggedFrom = undefined));
  }

  /** Says whether there is such a move. */
  move(name: string | undefined): boolean {
    const view = this.viewAfter(name);
    if (view) this.show(view);
    return view !== undefined;
  }

  private viewAfter(move: string | undefined): Interval | undefined {
    const { recording, view } = this;
    const difference = ((recording.difference?.step ?? NaN) - view[0]) / (view[1] - view[0]);
    // A difference that is in view stays there.
    const anchor = difference >= 0 && difference < 1 ? difference : 0.5;
    switch (move) {
      case "in":
        return zoomed(recording, view, 1 / 2, anchor);
      case "out":
        return zoomed(recording, view, 2, anchor);
      case "earlier":
        return panned(recording, view, -1 / 4);
      case "later":
        return panned(recording, view, 1 / 4);
      case "start":
        return startView(recording);
      case "end":
        return panned(recording, view, recording.steps);
      case "all":
        return [0, recording.steps];
      case "difference":
        return openingView(recording);
      default:
        return undefined;
    }
  }

  /** The wheel scrolls the page until a chart is clicked. */
  private onWheel(event: WheelEvent): void {
    const { canvas, recording } = this;
    const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!isSideways && !event.ctrlKey && document.activeElement !== canvas) return;
    event.preventDefault();
    const pixels =
      (isSideways ? event.deltaX || event.deltaY : event.deltaY) * (event.deltaMode === 0 ? 1 : 30);
    if (isSideways) return this.panBy(pixels);
    const [left, right] = plotOf(recording, this.width);
    const anchor = (event.clientX - canvas.getBoundingClientRect().left - left) / (right - left);
    this.show(zoomed(recording, this.view, 2 ** (pixels / 200), Math.min(Math.max(anchor, 0), 1)));
  }

  private panBy(pixels: number): void {
    const [left, right] = plotOf(this.recording, this.width);
    this.show(panned(this.recording, this.view, pixels / (right - left)));
  }

  private show(view: Interval): void {
    this.view = view;
    if (this.canvas.clientWidth === 0) return;
    this.width = this.canvas.clientWidth;
    this.canvas.innerHTML = drawChart(this.recording, view, this.width).text;
    this.status.textContent = viewText(this.recording, view);
  }
}
