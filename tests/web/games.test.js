// The samples in a browser, played as a person would.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Tab, openBrowser, play, serveSite, shoal, start } = require("./harness.js");

const cores = Math.min(require("node:os").availableParallelism(), 8);
const small = "&json&set=window.stats=false";

test("the gallery starts all six samples", async (t) => {
  const tab = await Tab.open(t, await openBrowser(t), await serveSite(t));
  await tab.page.setViewportSize({ width: 1100, height: 760 });
  await tab.screenshot("gallery");
  await tab.page.setViewportSize({ width: 640, height: 360 });
  const names = await tab.page.locator("nav h2").allTextContents();
  assert.equal(names.length, 6);
  for (const name of names) {
    await tab.page.getByRole("heading", { name }).click();
    await tab.page.waitForURL(/play/);
    await (await tab.started()).frames(12);
    assert.equal(await tab.page.title(), `Shoal: ${name.toLowerCase()}`);
    assert.ok((await tab.screenshot(name)).length > 10_000, `${name} is blank`);
    await tab.page.goBack();
  }
});

for (const isolated of [false, true]) {
  const way = isolated ? "with threads" : "on one thread";

  test(`a page has the native hash ${way}`, async (t) => {
    const url = `${await serveSite(t, { isolated })}/play.html?sample=horde&headless&json&ticks=300&threads=200`;
    const theirs = await (await Tab.open(t, await openBrowser(t), url)).summary();
    const ours = await start(t, [shoal, "run", "horde", "--headless", "--json", "--ticks", "300"]).summary();
    assert.deepEqual([theirs.state_hash, theirs.threads, theirs.simd], [ours.state_hash, isolated ? cores : 1, "wasm"]);
  });

  test(`Horde is played, saved, and loaded after a reload ${way}`, async (t) => {
    const tab = await play(t, `sample=horde&set=horde.enemies=200&set=horde.players=1${small}`, { isolated });
    await tab.screenshot("horde-title");
    await tab.press("Enter");
    await tab.screenshot("horde-lobby");
    await tab.press("Enter");
    await tab.hold("w", 6);
    await tab.page.mouse.click(320, 180);
    await tab.page.waitForFunction(() => document.pointerLockElement);
    await tab.page.mouse.move(380, 180, { steps: 4 });
    await tab.hold("f", 10);
    await tab.screenshot("horde-play");
    await tab.press("Escape");
    await tab.page.waitForFunction(() => !document.pointerLockElement);
    await tab.press("ArrowDown", "Enter", "Enter");
    await tab.screenshot("horde-saved");
    const saved = await tab.leave();
    assert.ok(saved.stats.shots > 0);

    await tab.reload();
    await tab.press("ArrowDown", "ArrowDown", "Enter");
    await tab.screenshot("horde-slots");
    await tab.press("Enter");
    await tab.screenshot("horde-loaded");
    assert.equal((await tab.leave()).stats.shots, saved.stats.shots);
  });

  test(`a block world that is still open lasts across a reload ${way}`, async (t) => {
    const world = "set=microworld.path=my.world&set=microworld.view_radius=1";
    const tab = await play(t, `sample=microworld&${world}${small}`, { isolated });
    await tab.frames(20);
    await tab.hold("ArrowDown", 15);
    await tab.press("q", "q");
    await tab.hold("w", 15);
    await tab.screenshot("microworld-dug");
    await tab.reload();
    const { stats } = await tab.leave();
    assert.ok(stats.edits_saved > 0 && stats.y < 86, "the player is in the pit: " + JSON.stringify(stats));
  });
}

test("Danmaku is played, saved, and loaded after a reload, and keeps its options", async (t) => {
  const tab = await play(t, `sample=danmaku${small}`);
  await tab.press("Enter");
  await tab.hold("ArrowLeft", 8);
  await tab.hold("z", 60);
  await tab.press("x");
  await tab.screenshot("danmaku-play");
  await tab.press("p", "ArrowDown", "Enter", "Enter", "Enter", "ArrowDown", "ArrowDown", "Enter");
  await tab.press("ArrowDown", "ArrowRight");
  await tab.screenshot("danmaku-options");
  await tab.reload();

  assert.equal(JSON.parse(await tab.file("shoal/danmaku/options.json")).general.quality, "Low");
  await tab.press("ArrowDown", "Enter", "Enter");
  await tab.screenshot("danmaku-loaded");
  assert.equal((await tab.leave()).stats.bombs, 1, "a new game has two");
});
