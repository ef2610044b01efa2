// usage: browse.js URL STEPS [CONTEXT]. Prints what STEPS, the body of an async function, returns.
// It has `page`, and `column` for a table's cells. CONTEXT is JSON, such as a viewport.
"use strict";
const { execSync } = require("child_process");
const { chromium } = require("playwright-core");

const [url, steps, context] = process.argv.slice(2);
const AsyncFunction = (async () => {}).constructor;

(async () => {
  const browser = await chromium.launch({
    executablePath: execSync("command -v chromium").toString().trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...JSON.parse(context || "{}") });
    const column = async (role, n) =>
      page.locator(`[data-role=${role}]`).last().locator(`tbody td:nth-child(${n + 1})`).allTextContents();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    await page.route(/^https?:/, (route) => route.abort());
    await page.goto(url);
    const result = await new AsyncFunction("page", "column", steps)(page, column);
    if (faults.length) throw new Error(faults.join("; "));
    console.log([result].flat().join(" "));
  } finally {
    await browser.close();
  }
})();
