// Serves a web folder on loopback, and opens its pages in headless Chromium.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const https = require("node:https");
const os = require("node:os");
const path = require("node:path");
const { chromium } = require("../../web/node_modules/playwright-core");

const build = path.join(__dirname, "../../build");
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function until(condition, what, seconds = 60) {
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await sleep(50)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`never: ${what}`);
}

/** Returns the site's origin. With `isolated`, its pages may have threads. */
async function serveSite(t, { folder = path.join(build, "web"), isolated = false, tls } = {}) {
  const answer = (request, response) => {
    const name = decodeURIComponent(new URL(request.url, "http://site").pathname).replace(/\/$/, "/index.html");
    const isolation = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
    fs.readFile(path.join(folder, path.normalize(name)), (error, bytes) => {
      const type = types[path.extname(name)] ?? "application/octet-stream";
      response.writeHead(error ? 404 : 200, { "Content-Type": type, ...(isolated && isolation) }).end(bytes);
    });
  };
  const server = (tls ? https.createServer(tls, answer) : http.createServer(answer)).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http${tls ? "s" : ""}://127.0.0.1:${server.address().port}`;
}

/** A browser with an empty profile, which can look up no name. */
async function openBrowser(t) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  t.after(() => browser.close());
  return browser.newContext({ viewport: { width: 640, height: 360 }, ignoreHTTPSErrors: true });
}

/** One tab with a game in it. Any error in its console fails the test, unless the test takes it out of `errors`. */
class Tab {
  static async open(t, context, url, before = async () => {}) {
    const tab = new Tab(await context.newPage());
    t.after(() => assert.deepEqual([...new Set(tab.errors)], []));
    // The page keeps its program to itself, so it is caught as it is made.
    await tab.page.addInitScript(() => {
      const { append } = Element.prototype;
      Element.prototype.append = function (script) {
        const loaded = script.onload;
        script.onload = (event) => {
          const create = globalThis.createProgram;
          globalThis.createProgram = async (options) => (globalThis.program = await create(options));
          loaded(event);
        };
        append.call(this, script);
      };
    });
    await before(tab.page);
    await tab.page.goto(url);
    return tab;
  }

  constructor(page) {
    Object.assign(this, { page, errors: [], output: [], warnings: [] });
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.errors.push(error.stack || String(error)));
    page.on("console", (message) => {
      const isError = message.type() === "error" || /GL_INVALID|WebGL: INVALID/.test(message.text());
      (isError ? this.errors : message.type() === "log" ? this.output : this.warnings).push(message.text());
    });
  }

  /** Waits until the game is on show, and has drawn. */
  async started() {
    await this.page.waitForFunction(() => document.querySelector("#cover[hidden], #again:not([hidden])"));
    assert.ok(await this.page.isHidden("#cover"), await this.page.textContent("#message"));
    await this.frames(3);
    return this;
  }

  async reload() {
    await this.page.reload();
    await this.started();
    this.output.length = 0;
  }

  async frames(count) {
    await this.page.evaluate(async (left) => {
      while (left-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  async press(...keys) {
    for (const key of keys) await this.hold(key, 2);
  }

  async hold(key, frames) {
    await this.page.keyboard.down(key);
    await this.frames(frames);
    await this.page.keyboard.up(key);
    await this.frames(2);
  }

  /** Does to the page what a switch of tabs would, which headless Chromium never does. */
  setHidden(isHidden) {
    return this.page.evaluate((hidden) => {
      const waiting = (globalThis.waitingFrames ??= []);
      globalThis.realFrame ??= requestAnimationFrame;
      globalThis.requestAnimationFrame = hidden ? (call) => waiting.push(call) : globalThis.realFrame;
      if (!hidden) waiting.splice(0).forEach((call) => requestAnimationFrame(call));
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      Object.defineProperty(document, "visibilityState", { value: hidden ? "hidden" : "visible", configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, isHidden);
  }

  /** Waits for the game to end, and returns what the page then says. */
  async message() {
    await this.page.waitForSelector("#again");
    return this.page.textContent("#message");
  }

  /** Waits for a run with `json` to end, and returns its summary. */
  async summary() {
    assert.equal(await this.message(), "The game has ended.");
    return JSON.parse(this.output.splice(0).join("\n"));
  }

  /** Ends the run as leaving the page would, and returns its summary. */
  async leave() {
    await this.page.evaluate(() => dispatchEvent(new Event("pagehide")));
    return this.summary();
  }

  /** A file of the player's home folder, or null. */
  async file(name) {
    const bytes = await this.page.evaluate((file) => {
      const { FS } = globalThis.program;
      return FS.analyzePath(file).exists ? [...FS.readFile(file)] : null;
    }, name);
    return bytes && Buffer.from(bytes);
  }

  /** Writes build/web-screenshots/NAME.png, and returns its bytes. */
  screenshot(name) {
    return this.page.screenshot({ path: path.join(build, "web-screenshots", `${name.toLowerCase()}.png`) });
  }
}

/** Starts a sample in a new browser, from a site with these options. */
async function play(t, query, site = {}, before = undefined) {
  const url = `${await serveSite(t, site)}/play.html?${query}`;
  return (await Tab.open(t, await openBrowser(t), url, before)).started();
}

function temporaryFolder(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "shoal-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** Starts a program, which ends with the test at the latest. */
function start(t, words, env = {}) {
  const child = spawn(words[0], words.slice(1), {
    env: { ...process.env, XDG_STATE_HOME: temporaryFolder(t), ...env },
  });
  const said = { stdout: "", stderr: "" };
  for (const stream of Object.keys(said)) child[stream].on("data", (text) => (said[stream] += text));
  const closed = once(child, "close");
  t.after(() => child.kill("SIGKILL"));
  return {
    said,
    line: (pattern) => until(() => pattern.exec(said.stderr), `${pattern} in the log`),
    stop: () => child.kill(),
    async summary() {
      assert.equal((await closed)[0], 0, said.stderr);
      return JSON.parse(said.stdout);
    },
  };
}

const shoal = process.env.SHOAL ?? path.join(build, "release/bin/shoal");

/** Starts a native server on loopback, and adds its two addresses to what `start` returns. */
async function serveGame(t, words, env = {}) {
  const listen = ["--listen", "127.0.0.1:0", "--websocket", "127.0.0.1:0"];
  const server = start(t, [shoal, "serve", ...words, ...listen, "--json", "--threads", "1", "--ticks", "60000"], env);
  const [, udp, websocket] = await server.line(/listening on (127\S+)[^]*listening on (ws\S+)/);
  return { ...server, udp, websocket };
}

module.exports = { Tab, build, openBrowser, play, serveGame, serveSite, shoal, sleep, start, temporaryFolder, until };
