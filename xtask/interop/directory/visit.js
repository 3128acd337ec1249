// Visits a registry's pages in Chromium, with script turned off.
// Usage: node visit.js CHROMIUM ORIGIN WIDTH light|dark SCREENSHOT-FOLDER

import assert from "node:assert/strict";
import path from "node:path";

import { chromium } from "playwright-core";

const [executablePath, origin, width, scheme, folder] = process.argv.slice(2);

const HEIGHT = 720;

// People's browsers keep pages for Back, so this one does too.
const browser = await chromium.launch({
  executablePath,
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
});
const page = await browser.newPage({
  colorScheme: scheme === "dark" ? "dark" : "light",
  javaScriptEnabled: false,
  viewport: { width: Number(width), height: HEIGHT },
});

/** @type {string[]} */
const otherRequests = [];
page.on("request", (request) => {
  if (!request.isNavigationRequest() || !request.url().startsWith(origin)) {
    otherRequests.push(request.url());
  }
});

/**
 * Waits for the page that has this text, and keeps its picture.
 * @param {string} name
 * @param {string} text
 * @returns {Promise<void>}
 */
async function see(name, text) {
  await page.getByText(text).first().waitFor();
  await page.screenshot({ path: path.join(folder, `${width}-${name}.png`), fullPage: true });
  const drawn = Number(await page.evaluate("document.documentElement.scrollWidth"));
  assert.ok(drawn <= Number(width), `${name} is ${drawn} pixels wide`);
}

/**
 * @param {string} name
 * @returns {Promise<void>}
 */
function follow(name) {
  return page.getByRole("link", { name }).first().click();
}

/**
 * Goes back or forward, as the browser's buttons do. A script in the page would be cut off by its own navigation, and
 * Playwright's `goBack` waits for a load that a kept page never has.
 * @param {-1 | 1} step
 * @returns {Promise<void>}
 */
async function travel(step) {
  const session = await page.context().newCDPSession(page);
  const { currentIndex, entries } = await session.send("Page.getNavigationHistory");
  const entry = entries[currentIndex + step];
  assert.ok(entry !== undefined, "the history has no such page");
  await session.send("Page.navigateToHistoryEntry", { entryId: entry.id });
}

/** @returns {Promise<string[]>} */
function results() {
  return page.getByRole("heading", { level: 3 }).allInnerTexts();
}

/**
 * @param {string} text
 * @returns {Promise<void>}
 */
async function isOnTheFirstScreen(text) {
  const box = await page.getByText(text).first().boundingBox();
  assert.ok(box !== null && box.y + box.height <= HEIGHT, `"${text}" is at ${box?.y}`);
}

try {
  await page.goto(`${origin}/?limit=2&utm_source=mail`);
  await see("everyone", "1 to 2");
  await follow("Next page");
  await see("second-page", "3 to 3");
  await follow("Previous page");
  await page.getByText("1 to 2").waitFor();

  await page.getByLabel("Words").fill("review my supplier contract for risks");
  await page.keyboard.press("Enter");
  await see("words", "Open-ended offerings of 1 agent are hidden");
  assert.deepEqual(await results(), ["Clause Reviewer", "<script>alert(1)</script>"]);

  await page.getByLabel("Takes").fill("PDF");
  await page.getByLabel("no training").check();
  await page.getByLabel("Claims standard").fill("ISO 9001");
  await page.getByRole("button", { name: "Search" }).click();
  await see("nothing", "No agent matches");

  await travel(-1);
  await see("back", "2 agents");
  assert.equal(await page.getByLabel("Takes").inputValue(), "");
  assert.ok(!(await page.getByLabel("no training").isChecked()));
  await travel(1);
  await page.getByText("No agent matches").waitFor();

  await follow("Drop Claims standard");
  await see("filtered", "1 agent");
  assert.deepEqual(await results(), ["Clause Reviewer"]);
  assert.ok(await page.getByLabel("no training").isChecked());

  await follow("Clause Reviewer");
  await see("agent", "Only the key says which agent this is");
  await isOnTheFirstScreen("Reviews supplier contracts");
  await isOnTheFirstScreen("the signature holds");
  await isOnTheFirstScreen("contract (application/pdf)");
  await follow("the other agent");
  await see("other", "and-more");
  await follow("the other agent");
  await follow("History");
  await see("history", "2 versions");
  await follow("What changed");
  await see("changes", "It may break callers.");

  await follow("History");
  const [bytes] = await Promise.all([
    page.waitForResponse(/v1\/descriptors/u),
    follow("Exact bytes"),
  ]);
  assert.match(await bytes.text(), /"agent_version": "1\.3\.0"/u);
  await page.goto(`${origin}/v1/agents/UWRONG/agentdoc.html`);
  await see("wrong", "Nothing is at this address");
  await follow("Search the directory");
  await page.getByText("3 agents").waitFor();
  assert.deepEqual(otherRequests, []);
} finally {
  await browser.close();
}
