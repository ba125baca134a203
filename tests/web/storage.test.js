// The player's files, with several tabs and with storage that fails.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Tab, play, sleep, until } = require("./harness.js");

const sample = "sample=boids&set=boids.count=10";
const beside = async (t, tab, url = tab.page.url()) => (await Tab.open(t, tab.page.context(), url)).started();
const focus = (tab) => tab.page.evaluate(() => dispatchEvent(new Event("focus")));
const texts = async (tab, ...names) => (await Promise.all(names.map((name) => tab.file(name)))).map(String);

async function write(tab, files) {
  await tab.page.evaluate((all) => {
    for (const [name, text] of Object.entries(all)) globalThis.program.FS.writeFile(name, text);
  }, files);
  await sleep(1000);
}

test("two tabs keep their files, and each takes the other's", async (t) => {
  const first = await play(t, sample);
  const second = await beside(t, first);
  await write(first, { one: "first's" });
  await write(second, { two: "second's" });
  await focus(second);
  await until(() => second.file("one"), "the first tab's file");
  await write(second, { one: "changed" });
  await focus(first);
  await until(async () => String(await first.file("one")) === "changed", "the second tab's change");
  await second.page.close();
  await first.reload();
  assert.deepEqual(await texts(first, "one", "two", "one.2"), ["changed", "second's", "null"]);
  assert.ok(await first.page.isHidden("#notice"));
  await first.page.evaluate(() => globalThis.program.FS.unlink("one"));
  await first.reload();
  assert.deepEqual(await texts(first, "one", "two"), ["null", "second's"]);
});

test("a file that two tabs have changed is kept twice, each with its own journal", async (t) => {
  const first = await play(t, sample);
  await write(first, { land: "old", "land.2": "taken", "lone-journal": "no journal" });
  const second = await beside(t, first);
  await write(first, { land: "first's", "land-journal": "undo" });
  await write(second, { land: "second's" });
  await focus(first);
  await sleep(500);
  assert.deepEqual(await texts(first, "land"), ["first's"]);
  await second.page.close();
  for (const isNew of [true, false]) {
    await first.reload();
    assert.equal(/kept as 'land.3'/.test(await first.page.textContent("#notice")), isNew);
    if (isNew) await first.screenshot("notice");
    assert.deepEqual(await texts(first, "land", "land-journal", "land.2"), ["second's", "null", "taken"]);
    assert.deepEqual(await texts(first, "land.3", "land.3-journal", "land.4"), ["first's", "undo", "null"]);
    assert.deepEqual(await texts(first, "lone-journal"), ["no journal"]);
  }
});

test("a file that is open is not replaced by another tab's", async (t) => {
  const first = await play(t, sample);
  await write(first, { land: "old" });
  await first.page.evaluate(() => void globalThis.program.FS.open("land", "r+"));
  await write(await beside(t, first), { land: "new", note: "new" });
  await focus(first);
  await until(() => first.file("note"), "the other tab's file");
  assert.deepEqual(await texts(first, "land"), ["old"]);
});

test("a link that names a save as its block world leaves it alone", async (t) => {
  const first = await play(t, "sample=microworld&set=microworld.view_radius=1");
  await write(first, { "slot1.save": "a player's progress" });
  await first.page.goto(`${first.page.url()}&set=microworld.path=slot1.save`);
  assert.match(await first.message(), /slot1.save/);
  assert.deepEqual(await texts(first, "slot1.save"), ["a player's progress"]);
});

test("files that cannot be stored are told of, and stored once they can be", async (t) => {
  const tab = await play(t, sample);
  await tab.page.evaluate(() => {
    IDBTransaction.prototype.realCommit = IDBTransaction.prototype.commit;
    IDBTransaction.prototype.commit = IDBTransaction.prototype.abort;
    globalThis.program.FS.writeFile("note", "kept");
  });
  await tab.page.getByText("Saves cannot be kept").waitFor();
  await tab.page.evaluate(() => void (IDBTransaction.prototype.commit = IDBTransaction.prototype.realCommit));
  await tab.page.waitForSelector("#notice", { state: "hidden" });
  await tab.reload();
  assert.equal(String(await tab.file("note")), "kept");
});
