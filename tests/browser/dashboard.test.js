// The dashboard in Chromium, against the real binary and a real repository. Run by .ci/browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

const MARKUP = "<img src=x onerror=alert(1)>";
const TOKEN = ["ghp", "Zq7Lm2Xv9Kd4Rt8Wn3Bc6Hy1Jf5Ps0Ga7Ue2"].join("_");
const TABS = ["overview", "claims", "changes", "evidence"];

const home = mkdtempSync(join(tmpdir(), "warlock-browser-"));
const repo = join(home, "shop");
const options = { cwd: repo, env: { PATH: process.env.PATH, HOME: home } };
let browser, server, url;

function write(path, content) {
  mkdirSync(dirname(join(repo, path)), { recursive: true });
  writeFileSync(join(repo, path), content);
}

function git(...args) {
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], options);
}

async function serve() {
  const child = spawn(process.env.WARLOCK, ["ui", "--port", "0"], { ...options, stdio: ["ignore", "pipe", "ignore"] });
  const [printed] = await once(child.stdout, "data", { signal: AbortSignal.timeout(60_000) });
  return [child, String(printed).trim()];
}

/** Runs `body` on a loaded page, which must report no error and load nothing from elsewhere. */
async function onPage(settings, body) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...settings });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url);
  await page.locator(".steps").waitFor();
  await body(page);
  assert.deepEqual(faults, []);
  await page.close();
}

async function open(page, tab) {
  await page.keyboard.press(String(TABS.indexOf(tab) + 1));
  await page.locator(`#tabs [aria-current][href="#${tab}"]`).waitFor();
}

before(async () => {
  write("cart.py", "def basket_weight(items):\n    return sum(items) + 12\n");
  write("post.py", "from cart import basket_weight\n\n\ndef postage(items):\n    return basket_weight(items)\n");
  git("init", "-qb", "main");
  git("add", "-A");
  git("commit", "-qm", `Open the shop ${MARKUP}`);
  write("cart.py", "def gross_weight(items):\n    return sum(items) + 12\n");
  git("add", "cart.py");
  write("cart.py", "def gross_weight(items):\n    return sum(items) + 15\n");
  write(`${MARKUP}.py`, `def wrap_gift():\n    login("${TOKEN}")  # TODO ${MARKUP}\n`);
  [server, url] = await serve();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
});

after(async () => {
  await browser?.close();
  server?.kill();
  rmSync(home, { recursive: true });
});

test("a step leads to its claim and the claim to its evidence, by keyboard", () =>
  onPage({}, async (page) => {
    assert.match(await page.locator("#headline").innerText(), /main at \w+ · 1 staged, 1 unstaged, 1 untracked/);
    for (const key of ["j", "j", "Enter"]) await page.keyboard.press(key);
    assert.match(await page.locator(".detail h2").innerText(), /basket_weight looks renamed to gross_weight/);
    assert.match(await page.locator(".detail .marked").first().innerText(), /from cart import basket_weight/);
    await page.keyboard.press("G");
    assert.match(await page.locator(".detail .kicker").innerText(), /UNKNOWN/);
    await page.goBack();
    await page.locator(".steps").waitFor();
  }));

test("claims are searched, filtered and sorted", () =>
  onPage({}, async (page) => {
    const rows = () => page.locator(".list button").allInnerTexts();
    await page.keyboard.press("/");
    await page.keyboard.type("RENAMED gross");
    assert.equal((await rows()).length, 1);
    await page.keyboard.type("zzz");
    assert.equal(await page.locator(".list").innerText(), "No claims match.");
    await page.getByRole("searchbox").fill("");
    await page.getByLabel("Sort by").selectOption("urgency");
    assert.match((await rows())[0], /credential/);
    await page.getByText("unknown 2").click();
    assert.deepEqual((await rows()).map((row) => row.split("\n")[0]), ["UNKNOWN", "UNKNOWN"]);
  }));

test("staged and unstaged diffs stand apart, and untracked files are listed", () =>
  onPage({}, async (page) => {
    await open(page, "changes");
    await page.getByText("staged 1", { exact: true }).click();
    const added = await page.locator(".detail .line.added .text").allInnerTexts();
    assert.deepEqual(added, ["+def gross_weight(items):", "+    return sum(items) + 15"]);
    await page.getByText("untracked 1").click();
    assert.match(await page.locator(".detail").innerText(), /login\("\[REDACTED\]"\)/);
  }));

test("repository text stays text", () =>
  onPage({}, async (page) => {
    for (const tab of TABS) {
      await open(page, tab);
      for (const row of await page.locator(".list button").all()) {
        await row.click();
        assert.equal(await page.locator("main img").count(), 0);
        assert.ok(!(await page.content()).includes(TOKEN));
      }
      assert.ok((await page.locator("main").innerText()).includes(MARKUP), tab);
    }
  }));

test("both exports download", () =>
  onPage({}, async (page) => {
    const exported = async (name) => {
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(name).click()]);
      return readFileSync(await download.path(), "utf8");
    };
    assert.match(await exported("Export Markdown"), /^# Recovery dossier/);
    assert.equal(JSON.parse(await exported("Export JSON")).overview.branch, "main");
  }));

for (const colorScheme of ["light", "dark"]) {
  test(`every view passes axe's accessibility rules in the ${colorScheme} theme`, () =>
    onPage({ colorScheme }, async (page) => {
      await page.evaluate(axe.source);
      for (const tab of TABS) {
        await open(page, tab);
        await page.screenshot({ path: `screenshots/${tab}-${colorScheme}.png` });
        const { violations } = await page.evaluate("axe.run({ preload: false })");
        assert.deepEqual(violations.map(({ id, nodes }) => `${tab}: ${id}: ${nodes[0].html}`), []);
      }
    }));
}

test("the chosen theme outlives a reload, and the keys are listed", () =>
  onPage({ colorScheme: "light" }, async (page) => {
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await page.keyboard.press("t");
    await page.reload();
    assert.notEqual(await background(), light);
    await page.keyboard.press("?");
    assert.match(await page.getByRole("dialog").innerText(), /Switch view/);
  }));

test("nothing overflows a narrow window", () =>
  onPage({ viewport: { width: 400, height: 800 } }, async (page) => {
    for (const tab of TABS) {
      await open(page, tab);
      const widths = "[document.body, document.querySelector('main')].map((box) => box.scrollWidth)";
      assert.deepEqual(await page.evaluate(widths), [400, 400], tab);
    }
  }));

test("a refresh shows a new file", () =>
  onPage({}, async (page) => {
    await open(page, "changes");
    write("labels.py", "WIDTH = 4\n");
    await page.keyboard.press("r");
    await page.locator(".list").getByText("labels.py").waitFor();
    rmSync(join(repo, "labels.py"));
  }));

test("a server that has stopped is reported, and the last dossier stays", async (context) => {
  const [second, address] = await serve();
  context.after(() => second.kill());
  const page = await browser.newPage();
  await page.goto(address);
  await page.locator(".steps").waitFor();
  second.kill();
  await once(second, "exit");
  await page.keyboard.press("r");
  assert.match(await page.getByRole("alert").innerText(), /Start it again/);
  assert.ok(await page.locator(".steps").isVisible());
});

test("a page from another origin can neither frame it nor read it", async (context) => {
  const other = createServer((_, response) => response.end(`<!doctype html><iframe src="${url}"></iframe>`));
  context.after(() => other.close());
  await once(other.listen(0, "127.0.0.1"), "listening");
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${other.address().port}/`);
  assert.deepEqual(page.frames().map((frame) => frame.url() === url), [false, false]);
  assert.equal(await page.evaluate((from) => fetch(from).then(() => "read", () => "refused"), `${url}dossier.json`), "refused");
  await page.close();
});
