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
const env = { PATH: process.env.PATH, HOME: home };
let browser, server, url;

function write(path, content) {
  mkdirSync(dirname(join(repo, path)), { recursive: true });
  writeFileSync(join(repo, path), content);
}

function gitIn(cwd, args) {
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], { cwd, env });
}

function git(...args) {
  gitIn(repo, args);
}

async function serve(cwd = repo) {
  const child = spawn(process.env.WARLOCK, ["ui", "--port", "0"], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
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

async function hasFocus(page, selector) {
  return (await page.locator(`${selector}:focus`).count()) === 1;
}

before(async () => {
  write("label.py", "import cart\n\n\ndef label(items):\n    print(items)\n    return cart.basket_weight(items)\n");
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
    assert.match(await page.locator(".detail .marked").first().innerText(), /cart.basket_weight/);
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

test("at any width, every tab is in sight and nothing overflows", () =>
  onPage({}, async (page) => {
    for (const width of [320, 375, 600, 895, 896, 960, 1020, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      for (const tab of TABS) {
        await open(page, tab);
        const widths = "[document.body, document.querySelector('main')].map((box) => box.scrollWidth)";
        assert.deepEqual(await page.evaluate(widths), [width, width], `${tab} at ${width}`);
      }
      const bar = await page.locator("#tabs").boundingBox();
      for (const link of await page.locator("#tabs a").all()) {
        const box = await link.boundingBox();
        assert.ok(box.x + box.width <= Math.min(width, bar.x + bar.width + 1), `a tab is cut off at ${width}`);
      }
    }
  }));

test("the focus follows a change of view", () =>
  onPage({}, async (page) => {
    for (const tab of ["claims", "changes", "evidence"]) {
      await open(page, tab);
      assert.ok(await hasFocus(page, ".list [aria-current]"), tab);
    }
    await open(page, "overview");
    assert.ok(await hasFocus(page, ".overview"));
    for (const key of ["j", "Enter"]) await page.keyboard.press(key);
    await page.locator(".list [aria-current]:focus").waitFor();
    await page.locator('#tabs [href="#changes"]').press("Enter");
    await page.locator('#tabs [aria-current][href="#changes"]:focus').waitFor();
  }));

test("a claim is found by its id, and Escape leaves the search and then clears it", () =>
  onPage({}, async (page) => {
    await open(page, "claims");
    const all = await page.locator(".list button").count();
    await page.keyboard.press("G");
    const [id] = /cl_\w+/.exec(await page.locator(".detail .kicker").innerText());
    await page.keyboard.press("/");
    await page.keyboard.type(id);
    await page.keyboard.press("Escape");
    assert.ok(await hasFocus(page, ".list [aria-current]"));
    assert.equal(await page.locator(".list button").count(), 1);
    await page.keyboard.press("Escape");
    assert.equal(await page.locator(".list button").count(), all);
    assert.ok((await page.locator(".detail .kicker").innerText()).includes(id));
    for (const key of ["/", "z", "z", "z", "Escape"]) await page.keyboard.press(key);
    assert.ok(await hasFocus(page, ".detail"));
  }));

test("a claim marks its own lines in each file", () =>
  onPage({}, async (page) => {
    await page.getByText("Update the code that still uses").click();
    await page.locator(".detail .marked").first().waitFor();
    const marked = await page.locator(".detail .marked .text").allInnerTexts();
    assert.deepEqual(marked.filter((line) => !line.includes("basket_weight")), []);
    assert.ok(marked.includes("    return cart.basket_weight(items)"));
  }));

test("it follows the files, and keeps the claim, the scrolling, the focus and the search", (context) =>
  onPage({ viewport: { width: 1280, height: 500 } }, async (page) => {
    const label = readFileSync(join(repo, "label.py"), "utf8");
    context.after(() => {
      write("label.py", label);
      rmSync(join(repo, "a_weight.py"));
    });
    await page.keyboard.press("/");
    await page.keyboard.type("weight");
    await page.locator(".list").getByText("looks renamed").click();
    await page.keyboard.press("/");
    await page.keyboard.press("Home");
    await page.locator(".detail").evaluate((detail) => (detail.scrollTop = 120));

    // The claim's text and id change, since it names the lines.
    write("label.py", label.replace("def ", "\ndef "));
    write("a_weight.py", "def net_weight(:\n");
    await page.locator(".list").getByText("a_weight.py does not parse").waitFor();
    await page.locator(".detail h2").getByText("label.py:7").waitFor();
    assert.match(await page.locator(".detail h2").innerText(), /looks renamed/);
    assert.equal(await page.locator(".detail").evaluate((detail) => detail.scrollTop), 120);
    await page.keyboard.type("_");
    assert.equal(await page.getByRole("searchbox").inputValue(), "_weight");
  }));

test("when the selected file is put back, the focus stays in the list", () =>
  onPage({}, async (page) => {
    await open(page, "changes");
    write("tags.py", "WIDTH = 4\n");
    await page.locator(".list").getByText("tags.py").click();
    rmSync(join(repo, "tags.py"));
    await page.locator(".list").getByText("tags.py").waitFor({ state: "detached" });
    assert.ok(await hasFocus(page, ".list [aria-current]"));
  }));

test("it follows a folder from before `git init` into a conflict", async (context) => {
  const folder = join(home, "depot");
  const run = (...args) => gitIn(folder, args);
  mkdirSync(folder);
  const commit = (content) => {
    writeFileSync(join(folder, "rate.py"), content);
    run("add", "-A");
    run("commit", "-qm", "Set the rate");
  };
  const [second, address] = await serve(folder);
  context.after(() => second.kill());
  const page = await browser.newPage();
  await page.goto(`${address}#changes`);
  await page.locator("#headline").getByText("without git").waitFor();
  run("init", "-qb", "main");
  await page.locator("#headline").getByText("main with no commits").waitFor();
  commit("LOW = 0\nRATE = 1\n");
  run("switch", "-qc", "other");
  commit("LOW = 0\nRATE = 2\n");
  run("switch", "-q", "main");
  commit("LOW = 0\nRATE = 3\n");
  assert.throws(() => run("merge", "other"));
  await page.locator(".detail .hunk").getByText("@@@").waitFor();
  const added = await page.locator(".detail .added").evaluateAll((rows) => rows.map((row) => row.textContent));
  assert.deepEqual(added, ["2++<<<<<<< HEAD", "3 +RATE = 3", "4++=======", "5+ RATE = 2", "6++>>>>>>> other"]);
  await page.close();
});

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
