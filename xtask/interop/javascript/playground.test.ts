// The playground in Chromium. Every test ends by showing that the page asked for nothing after it had loaded.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { keygen, sign } from "agent-descriptor";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { serve } from "./server.js";
import { example, given, launchChromium } from "./support.js";

const DESKTOP = { viewport: { width: 1360, height: 860 } };
const PHONE = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };

// The characters before the fault take more bytes than UTF-16 units, and more units than columns.
const FAULTY = `{"format": "agent-descriptor-v1",
"name": "Crème 🍮 Taster", "agentVersion": "1.0.0",
"does": "Judges a <b>pudding</b> by its recipe."}`;

const [browser, site] = await Promise.all([launchChromium(), serve(given("PLAYGROUND"))]);
after(async () => {
  site.close();
  await browser.close();
});

function scenario(
  name: string,
  device: BrowserContextOptions,
  steps: (page: Page) => Promise<void>,
  url = `${site.url}/index.html`,
): void {
  test(name, async () => {
    const page = await browser.newPage(device);
    const complaints: string[] = [];
    page.on("pageerror", ({ message }) => complaints.push(message));
    page.on("console", (message) => complaints.push(message.text()));
    site.requests.length = 0;
    await page.goto(url);
    page.context().on("request", (request) => {
      if (!request.url().startsWith("blob:")) complaints.push(`a request for ${request.url()}`);
    });
    await verdict(page, "Conforms to edition 0.26");
    await steps(page);
    await page.close();
    assert.deepEqual(complaints, []);
    assert.deepEqual(site.requests, url.startsWith("file:") ? [] : ["/index.html"]);
  });
}

const editor = (page: Page): Locator => page.getByRole("textbox", { name: "The document to check" });
const inFrame = (page: Page, selector: string): Locator => page.frameLocator("#page").locator(selector);
const settled = (page: Page): Promise<void> => page.locator('#verdict[aria-busy="false"]').waitFor();
const verdict = (page: Page, words: string): Promise<void> => page.locator("#verdict").getByText(words).waitFor();

async function source(page: Page): Promise<string> {
  return (await editor(page).locator(".cm-line").allTextContents()).join("\n");
}

async function photograph(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: join(given("SCREENSHOTS"), `${name}.png`), fullPage: true });
}

async function drop(page: Page, bytes: Uint8Array): Promise<void> {
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(content)], "dropped.json"));
    return transfer;
  }, Array.from(bytes));
  await editor(page).dispatchEvent("drop", { dataTransfer });
}

async function typeAndFix(page: Page, name: string): Promise<void> {
  await inFrame(page, "h1").getByText("Minute Taker").waitFor();
  await photograph(page, `${name}-start`);
  await editor(page).press("ControlOrMeta+a");
  await editor(page).pressSequentially(FAULTY);
  await verdict(page, "1 error · 1 warning");
  assert.equal(await page.locator(".cm-lintRange-warning").textContent(), '"agentVersion"');
  await photograph(page, `${name}-faulty`);

  const typed = await source(page);
  await page.getByRole("button", { name: /^Fix: .*agent_version/u }).click();
  await verdict(page, "Conforms");
  assert.equal(await source(page), typed.replace("agentVersion", "agent_version"));
  await inFrame(page, "h1").getByText("Crème 🍮 Taster").waitFor();
  assert.equal(await inFrame(page, ".lead").textContent(), "Judges a <b>pudding</b> by its recipe.");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth));
  await photograph(page, `${name}-fixed`);
}

scenario("typing and fixing on a desktop", DESKTOP, (page) => typeAndFix(page, "desktop"));
scenario("typing and fixing on a phone", { ...PHONE, colorScheme: "dark" }, (page) => typeAndFix(page, "phone"));
scenario(
  "typing and fixing when it is opened from a file",
  { ...DESKTOP, colorScheme: "dark" },
  (page) => typeAndFix(page, "file"),
  pathToFileURL(join(given("PLAYGROUND"), "index.html")).href,
);

scenario("all safe fixes, then one undo", DESKTOP, async (page) => {
  await page.getByLabel("Example").selectOption("One with mistakes");
  const before = await source(page);
  await photograph(page, "mistakes");
  await page.getByRole("button", { name: /^Apply \d safe fixes$/u }).click();
  await editor(page).getByText('"agent_version"').waitFor();
  await settled(page);
  assert.match(await source(page), /"agent_version".*"per_task"/su);
  assert.equal(await page.getByRole("button", { name: /^Fix: /u }).count(), 0);
  await editor(page).press("ControlOrMeta+z");
  assert.equal(await source(page), before);
});

scenario("the edition decides", DESKTOP, async (page) => {
  await drop(page, sign(example("clause-reviewer.json"), keygen().seed, { handle: "reviewer@example.org" }));
  await verdict(page, "Conforms to edition 0.26 · signature verified");
  await page.getByLabel("Edition").selectOption("0.42");
  await verdict(page, "✗");
  await page.locator("#findings").getByText("acts_for").first().waitFor();
  await page.locator("#page-notice").getByText("Fix the errors").waitFor();
  assert.equal(await inFrame(page, "body").textContent(), "");
});

scenario("a Descriptor gives a card, and a card gives a draft", DESKTOP, async (page) => {
  await page.getByRole("tab", { name: "A2A card" }).click();
  await page.locator("#json").getByText('"supportedInterfaces"').waitFor();
  await photograph(page, "derived-card");
  await page.getByLabel("Example").selectOption("An A2A card");
  await verdict(page, "No errors");
  await page.locator("#json").getByText('"agent-descriptor-v1"').waitFor();
  await photograph(page, "card");
  // A slip in the JSON does not make it a Descriptor.
  await drop(page, Buffer.from((await source(page)).replace("false }", "false, }")));
  await verdict(page, "1 error");
  await page.getByRole("button", { name: "Apply 1 safe fix" }).click();
  await verdict(page, "No errors");
  await page.getByRole("button", { name: "Edit this draft" }).click();
  await verdict(page, "Conforms");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save").click()]);
  assert.equal(JSON.parse(await readFile(await download.path(), "utf8")).name, "Tide Clock");
});

scenario("links in the page move within it, or nowhere", DESKTOP, async (page) => {
  await drop(page, Buffer.from(example("clause-reviewer.json")));
  await inFrame(page, "a").getByText("https://clauses.example/price.json").first().click();
  await inFrame(page, "nav a").last().click();
  await inFrame(page, "section:target").waitFor();
  assert.equal(await page.locator("#page").getAttribute("sandbox"), "allow-same-origin");
});

scenario("a file that is no text is refused, and the editor keeps its own", DESKTOP, async (page) => {
  const before = await source(page);
  await drop(page, Buffer.from("\uFEFF{}", "utf16le"));
  await page.getByRole("alert").getByText("dropped.json is not UTF-8").waitFor();
  assert.equal(await source(page), before);
  assert.equal(await page.locator("#verdict").textContent(), "✗ Not opened");
  assert.equal(await inFrame(page, "body").textContent(), "");
  await page.getByRole("button", { name: "Check it again" }).click();
  await verdict(page, "Conforms");
});

scenario("the keyboard alone reaches a fix and the other view", DESKTOP, async (page) => {
  await page.getByLabel("Example").selectOption("One with mistakes");
  await verdict(page, "✗");
  await editor(page).focus();
  const focused = page.locator(":focus");
  await page.keyboard.press("Tab");
  assert.match((await focused.textContent()) ?? "", /^Apply/u);
  await page.keyboard.press("Enter");
  await editor(page).getByText('"agent_version"').waitFor();
  assert.equal(await focused.textContent(), "Findings");
  await page.getByRole("tab", { selected: true }).press("ArrowRight");
  assert.equal(await page.getByRole("tabpanel", { name: "A2A card" }).isVisible(), true);
  await page.keyboard.press("Tab");
  assert.equal(await focused.getAttribute("aria-label"), "The derived document");
  await page.keyboard.press("Tab");
  assert.equal(await focused.textContent(), "Third-party licences");
});

const draft = (members: object): string =>
  JSON.stringify({ format: "agent-descriptor-v1", agent_version: "1", does: "Sorts mail.", ...members }, null, 1);

scenario("completion and hover work in a text that does not parse", DESKTOP, async (page) => {
  await editor(page).press("ControlOrMeta+a");
  await editor(page).pressSequentially('{"name": "🍮", "intera');
  await page.getByRole("option", { name: "interaction" }).click();
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: "service" }).waitFor();
  await photograph(page, "completion");
  await page.getByRole("option", { name: "service" }).click();
  assert.equal(await source(page), '{"name": "🍮", "interaction": "service"');

  await drop(page, Buffer.from(draft({ interaction: "Service" })));
  await verdict(page, "1 warning");
  await page.locator(".cm-lintRange-warning").hover();
  await page.locator(".prose").getByText("Whether a person attends the agent.").waitFor();
  await page.locator(".prose").getByText("A consumer must read it as not stated").waitFor();
  await photograph(page, "hover");
});

scenario("each kind of document is judged as what it is", DESKTOP, async (page) => {
  await drop(page, Buffer.from(example("deployment.json")));
  await page.getByRole("heading", { name: "Checked as deployment" }).waitFor();
  await verdict(page, "✓ No errors");
});

scenario("a double click applies one fix", DESKTOP, async (page) => {
  await drop(page, Buffer.from(draft({ interaction: "Service", default_input_modes: ["aplication/pdf"] })));
  await verdict(page, "2 warnings");
  await page.getByRole("button", { name: /^Fix: /u }).dblclick({ delay: 150 });
  await verdict(page, "1 warning");
  await page.getByRole("button", { name: /^Unsafe fix: /u }).click({ trial: true });
  assert.match(await source(page), /"service".*"aplication/su);
});

scenario("on a phone the error comes first, and the verdict stays in view", PHONE, async (page) => {
  await drop(page, Buffer.from(draft({ interaction: "Service", fleet: "no", offerings: [{ id: "a" }] })));
  await verdict(page, "1 error");
  assert.equal(await page.locator(".severity").first().textContent(), "error");
  await page.locator("#page").scrollIntoViewIfNeeded();
  const box = await page.locator("#verdict").boundingBox();
  assert.ok((await page.evaluate(() => scrollY)) > 500 && box && box.y >= 0 && box.y < 50);
  await page.screenshot({ path: join(given("SCREENSHOTS"), "phone-scrolled.png") });
});

scenario("a large Descriptor is judged in a worker, and its page waits to be asked for", DESKTOP, async (page) => {
  const offerings = Array.from({ length: 3000 }, (_, id) => ({ id: `o${id}`, name: "Sort", does: "Sorts. ".repeat(35) }));
  await page.locator("#file").setInputFiles({ name: "large.json", mimeType: "", buffer: Buffer.from(draft({ offerings })) });
  await page.getByRole("button", { name: "Draw it" }).waitFor();
  assert.equal(page.workers().length, 1);
  assert.equal(await page.locator("#json .cm-content").textContent(), "");
  await page.getByRole("button", { name: "Draw it" }).click();
  await inFrame(page, "h1").waitFor();
});

test("a reload or Back keeps the text and the edition, and undo does not empty a fresh page", async () => {
  const page = await browser.newPage(DESKTOP);
  await page.goto(`${site.url}/index.html`);
  await editor(page).press("ControlOrMeta+z");
  assert.match(await source(page), /Minute Taker/u);
  await drop(page, Buffer.from(draft({})));
  await editor(page).getByText("Sorts mail.").waitFor();
  await page.getByLabel("Edition").selectOption("0.42");
  await page.reload();
  await verdict(page, "Conforms to edition 0.42");
  await page.goto("about:blank");
  await page.goBack();
  await verdict(page, "Conforms to edition 0.42");
  assert.equal(await source(page), draft({}));
  await page.locator("#findings").getByText("which signing needs").first().waitFor();
});

test("the policy forbids a request even to the page's own server", async () => {
  const page = await browser.newPage();
  await page.goto(`${site.url}/index.html`);
  await assert.rejects(page.evaluate(() => fetch("/index.html")), /Failed to fetch/u);
});

test("the bundled libraries keep their notices", async () => {
  const notices = await readFile(join(given("PLAYGROUND"), "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["@codemirror/view", "@lezer/json", "ed25519-dalek"]) assert.ok(notices.includes(`==== ${name}`));
});
