// usage: browse.js URL STEPS [CONTEXT]. Prints what STEPS, the body of an async function, returns.
// It has `page`, and the helpers below. CONTEXT is JSON, such as a viewport.
"use strict";
const { execSync } = require("child_process");
const { chromium } = require("playwright-core");

const [url, steps, context] = process.argv.slice(2);
const AsyncFunction = (async () => {}).constructor;

function helpersOf(page) {
  const shown = (selector) => page.locator(`${selector}:visible`);
  return {
    page,
    shown,
    text: async (selector) => (await shown(selector).first().innerText()).replace(/\s+/g, " "),
    texts: (selector) => shown(selector).allTextContents(),
    // Clicks the first link or button that is shown with these words.
    go: (words) => shown(":is(a, button)").filter({ hasText: words }).first().click(),
    column: (role, n) =>
      shown(`[data-role=${role}]`)
        .last()
        .locator(`tbody td:nth-child(${n + 1})`)
        .allTextContents(),
    fragment: () => page.url().split("#")[1],
    // Whether all of it is on the screen, and nothing lies over its middle.
    inView: (selector) =>
      shown(selector)
        .first()
        .evaluate((element) => {
          const box = element.getBoundingClientRect(),
            top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
          return (
            box.top >= 0 &&
            box.bottom <= innerHeight &&
            box.left >= 0 &&
            box.right <= innerWidth &&
            element.contains(top)
          );
        }),
  };
}

(async () => {
  const browser = await chromium.launch({
    executablePath: execSync("command -v chromium").toString().trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...JSON.parse(context || "{}") });
    const helpers = helpersOf(page),
      faults = [];
    page.setDefaultTimeout(15000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    await page.route(/^https?:/, (route) => route.abort());
    await page.goto(url);
    const result = await new AsyncFunction(...Object.keys(helpers), steps)(...Object.values(helpers));
    if (faults.length) throw new Error(faults.join("; "));
    console.log([result].flat().join(" "));
  } finally {
    await browser.close();
  }
})();
