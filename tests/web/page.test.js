// What the page does for any game: devices, the picture and failures.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Tab, openBrowser, play, serveSite, until } = require("./harness.js");

const canvasSize = (tab) => tab.page.$eval("#canvas", (canvas) => `${canvas.width} ${canvas.height}`);

test("the picture follows the window, and fills the screen from the options", async (t) => {
  const tab = await play(t, "sample=danmaku");
  assert.equal(await canvasSize(tab), "640 360");
  await tab.page.setViewportSize({ width: 500, height: 400 });
  await until(async () => (await canvasSize(tab)) === "500 400", "the new size");
  await tab.press("ArrowDown", "ArrowDown", "Enter", "Enter", "ArrowDown");
  await tab.page.waitForFunction(() => document.fullscreenElement);
  await until(async () => (await tab.screenshot("full-screen")).length > 10_000, "a picture", 20);
  await tab.page.evaluate(() => document.exitFullscreen());
  await until(async () => (await canvasSize(tab)) === "500 400", "the old size");
});

test("a gamepad plays", async (t) => {
  const plugIn = () => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    globalThis.pad = { id: "Pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [{ ...globalThis.pad, timestamp: performance.now() }];
  };
  const tab = await play(t, "sample=microworld&json&set=microworld.view_radius=1", {}, (page) =>
    page.addInitScript(plugIn),
  );
  for (const push of [-0.1, -0.5, -1]) {
    await tab.page.evaluate((value) => (globalThis.pad.axes[1] = value), push);
    await tab.frames(15);
  }
  const { x, z } = (await tab.leave()).stats;
  assert.ok(Math.hypot(x, z) > 0.5, `the player is at ${x}, ${z}`);
});

test("sound waits for the first key, and for a hidden page", async (t) => {
  const context = await openBrowser(t);
  const listen = () => {
    // A driven browser counts as having had its gesture, so this does what the autoplay policy would.
    globalThis.AudioContext = class extends AudioContext {
      constructor() {
        super();
        void this.suspend();
      }
    };
    const { connect } = AudioNode.prototype;
    AudioNode.prototype.connect = function (to) {
      const mix = this.onaudioprocess;
      this.onaudioprocess = (event) => {
        mix(event);
        if (event.outputBuffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.01)) console.log("heard");
      };
      return connect.call(this, to);
    };
  };
  const url = `${await serveSite(t)}/play.html?sample=danmaku`;
  const tab = await Tab.open(t, context, url, (page) => page.addInitScript(listen));
  await (await tab.started()).frames(20);
  assert.equal(await tab.page.evaluate(() => globalThis.program.SDL2.audioContext.state), "suspended");
  await tab.press("Enter");
  await tab.page.keyboard.down("z");
  await until(() => tab.output.includes("heard"), "a sound");
  for (const [isHidden, state] of [
    [true, "suspended"],
    [false, "running"],
  ]) {
    await tab.setHidden(isHidden);
    await tab.page.waitForFunction((wanted) => globalThis.program.SDL2.audioContext.state === wanted, state, {
      polling: 50,
    });
  }
  // To leave just as the sound comes back is no error.
  await tab.page.evaluate(async () => {
    await globalThis.program.SDL2.audioContext.suspend();
    document.dispatchEvent(new Event("visibilitychange"));
    dispatchEvent(new Event("pagehide"));
  });
  assert.equal(await tab.message(), "The game has ended.");
});

for (const sample of ["horde&set=horde.enemies=100", "microworld&set=microworld.view_radius=1"]) {
  const name = sample.split("&")[0];
  test(`the picture of ${name} and its debugger come back after a lost context`, async (t) => {
    const tab = await play(t, `sample=${sample}&debugger&set=window.stats=false`);
    await tab.frames(20);
    const before = (await tab.screenshot(`${name}-before-loss`)).length;
    await tab.page.$eval("#canvas", async (canvas) => {
      const switches = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      switches.loseContext();
      await new Promise((resolve) => setTimeout(resolve, 1000));
      switches.restoreContext();
      await new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve));
    });
    await tab.frames(20);
    const after = (await tab.screenshot(`${name}-after-loss`)).length;
    assert.ok(Math.abs(after / before - 1) < 0.2, `${before} bytes of picture, and then ${after}`);
  });
}

test("progress shows while the game loads", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const holdWasm = (page) => page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  const tab = await Tab.open(t, await openBrowser(t), `${await serveSite(t)}/play.html?sample=boids`, holdWasm);
  await tab.page.waitForFunction(() => document.querySelector("#progress:not([hidden])")?.position > 0);
  await tab.screenshot("loading");
  release();
  await tab.started();
});

test("what goes wrong is said plainly, and as text", async (t) => {
  const [context, site] = [await openBrowser(t), await serveSite(t)];
  const markup = "<img src=x onerror=alert(1)>";
  const noWebGl = (page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  const noWasm = (page) => page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  for (const [query, expected, before] of [
    ["", "names no sample"],
    ["sample=fish", "unknown sample 'fish'"],
    [`sample=boids&set=boids.count=${markup}`, markup],
    [`join=${markup}`, markup],
    ["join=--secret-file=x", "no server's address"],
    ["join=ws://127.0.0.1:1?secret=a", "is not ws://HOST:PORT"],
    ["join=127.0.0.1:1&secret=a", "must not be in the query"],
    ["sample=boids&headless&ticks=1&save=slot1.save", "has ended"],
    ["sample=boids", "no WebGL 2", noWebGl],
    ["sample=boids", "status 404", noWasm],
  ]) {
    const tab = await Tab.open(t, context, `${site}/play.html?${query}`, before);
    const message = await tab.message();
    assert.ok(message.includes(expected), `${query}: ${message}`);
    assert.equal(await tab.page.locator("img").count(), 0);
    if (query.includes("save=")) assert.equal(await tab.file("slot1.save"), null);
    if (before === noWasm) tab.errors.shift();
    if (expected === markup) await tab.screenshot("failure");
    await tab.page.close();
  }
});
