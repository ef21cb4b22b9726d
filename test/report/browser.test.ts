import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { scratchFolder } from "../support/project.js";
import { hostileReport, lateStarter, longRun, reportOn } from "./support.js";

const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

let browser: Browser;

beforeAll(async () => {
  const executablePath = ["chromium", "chromium-browser"]
    .flatMap((name) => process.env["PATH"]!.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("Chromium is not on PATH. `npm run setup` installs it.");
  browser = await chromium.launch({ executablePath, args: OFFLINE });
}, 120_000);

afterAll(() => browser?.close(), 120_000);

/** `trouble` gathers errors, breaches of the page's policy, and requests for anything but the page. */
async function open(report: trellis.Report, options: BrowserContextOptions = {}) {
  const file = join(scratchFolder(), "report.html");
  writeFileSync(file, await trellis.renderReport(report, "html"));
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, ...options });
  onTestFinished(() => page.close());
  const url = pathToFileURL(file).href;
  const trouble: string[] = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", ({ message }) => trouble.push(message));
  page.on("request", (request) => request.url() === url || trouble.push(request.url()));
  await page.goto(url);
  // A chart is drawn again, for its real width, in the frame after it is first laid out.
  if (options.javaScriptEnabled !== false)
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
  return { page, trouble };
}

async function viewOf(page: Page) {
  const text = await page.locator("#failure .view").innerText();
  const [from, to] = text.replaceAll(",", "").match(/\d+/g)!.map(Number);
  return { from: from!, length: to! - from! + 1 };
}

test("it opens on the verdict and the first difference, which zooms and pans", async () => {
  const { page, trouble } = await open(await reportOn(await lateStarter()));
  expect(await page.locator("h1").innerText()).toBe("✗ Failed: starter");
  expect(await page.locator("#failure .blamed").innerText()).toContain("3.1s,,,,,0,");
  const marker = page.locator("#failure .marker");
  const { x, y, height } = (await marker.boundingBox())!;
  expect(y + height).toBeLessThan(900);
  const opening = await viewOf(page);

  await page.locator("#failure").getByRole("button", { name: "Zoom in" }).click();
  const zoomed = await viewOf(page);
  expect(zoomed.length).toBeLessThan(opening.length * 0.6);
  expect(await marker.count()).toBe(1);

  await page.mouse.move(x, y + 100);
  await page.mouse.down();
  await page.mouse.move(x - 150, y + 100);
  await page.mouse.up();
  const dragged = await viewOf(page);
  expect(dragged.from).toBeGreaterThan(zoomed.from);

  await page.mouse.wheel(0, -400);
  await expect
    .poll(async () => (await viewOf(page)).length, { timeout: 30_000 })
    .toBeLessThan(dragged.length / 2);
  const wheeled = await viewOf(page);
  await page.keyboard.press("ArrowLeft");
  expect((await viewOf(page)).from).toBeLessThan(wheeled.from);
  await page.keyboard.press("End");
  expect(await page.locator("#failure .away").textContent()).toContain("earlier");
  await page.keyboard.press("d");
  expect(await viewOf(page)).toEqual(opening);

  await page.setViewportSize({ width: 360, height: 700 });
  await expect
    .poll(() => page.locator("#failure .chart").getAttribute("viewBox"), { timeout: 30_000 })
    .toMatch(/^0 0 3\d\d /);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  expect(trouble).toEqual([]);
});

test("with no script it still shows the difference, and prints what is folded away", async () => {
  const { page } = await open(await reportOn(await lateStarter()), { javaScriptEnabled: false });
  expect(await page.locator("#failure .marker").isVisible()).toBe(true);
  expect(await page.locator("#failure .toolbar").isVisible()).toBe(false);
  const folded = page.locator("details.case:not([open])");
  const { height } = (await folded.boundingBox())!;
  await page.emulateMedia({ media: "print" });
  expect((await folded.boundingBox())!.height).toBeGreaterThan(height + 100);
});

test("a million steps make a light page, which says what it left out", async () => {
  const project = longRun();
  await project.verify();
  const { page, trouble } = await open(await reportOn(project));
  expect((await page.content()).length).toBeLessThan(120_000);
  expect(await page.locator("#failure .chart").textContent()).toContain("987654");
  expect(await page.locator("#failure figure").innerText()).toContain("scans 1,000 to 986,652");
  await page.locator("#failure").getByRole("button", { name: "All" }).click();
  expect(await viewOf(page)).toEqual({ from: 0, length: 1_000_000 });
  expect(await page.locator("#failure .chart *").count()).toBeLessThan(200);
  expect(trouble).toEqual([]);
});

test("users' text stays text, in the page and in a chart that the script draws", async () => {
  const report = await hostileReport();
  const { page, trouble } = await open(report);
  await page.getByRole("button", { name: "Zoom in" }).click();
  expect(await page.title()).toMatch(/^Failed/);
  expect(await page.locator("img, b, i, script:not([type]):not(:last-child)").count()).toBe(0);
  expect(await page.locator("#failure").innerText()).toContain(
    `</script><img src=x onerror="document.title='run'">]]>&amp;\\u{0}`,
  );
  expect(await page.locator(".chart .actual").textContent()).toBe("'</script><!--<img src=x>'");
  expect(trouble).toEqual([]);

  const junit = await trellis.renderReport(report, "junit");
  const parsed = `new DOMParser().parseFromString(${JSON.stringify(junit)}, "text/xml")`;
  expect(await page.evaluate(`${parsed}.querySelectorAll("parsererror, img").length`)).toBe(0);
  expect(await page.evaluate(`${parsed}.querySelector("[name='a.c'] failure").textContent`)).toContain(
    "<img src=x",
  );
});
