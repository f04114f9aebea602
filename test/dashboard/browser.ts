// Debian's Chromium, signed in to a real gateway.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "playwright-core";
import { findProgram } from "../../src/core/files.ts";

export const CHROMIUM = findProgram("chromium");

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const launch = () => chromium.launch({ executablePath: CHROMIUM });

/** A new browser profile, on `link` or else on a fresh one. Its `faults` are errors and breaches of the policy. */
export async function visit(browser, home, { link, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(20_000);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (line) => /Content Security|Trusted/i.test(line.text()) && page.faults.push(line.text()));
  page.on("request", (request) => {
    if (!request.url().startsWith(home.url) && !request.url().startsWith("data:")) page.faults.push(request.url());
  });
  await page.goto(link ?? (await home.json(["dashboard"])).url);
  return Object.assign(page, {
    open: (place) => page.evaluate((hash) => (location.hash = hash), `#/${place}`),
    button: (name) => page.getByRole("button", { name, exact: true }),
    field: (name) => page.getByLabel(name, { exact: true }),
    sees: (text) => page.getByText(text).locator("visible=true").first().waitFor(),
    async say(text) {
      await page.field("Message").fill(text);
      await page.keyboard.press("Enter");
    },
  });
}

/** What axe finds serious, and whether anything sticks out at the side. */
export async function accessFaults(page) {
  await page.evaluate(`window.axe || (() => { ${AXE} })(), 0`);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
    const main = document.querySelector("main");
    return [
      ...violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      ...(main.scrollWidth > main.clientWidth ? ["It scrolls sideways."] : []),
    ];
  });
}
