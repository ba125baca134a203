// A Linux client, a Wine client and a browser in one rollback session of Horde, for five minutes on loopback.

const assert = require("node:assert/strict");
const path = require("node:path");
const { test } = require("node:test");
const { Tab, build, openBrowser, serveGame, serveSite, shoal, start } = require("./harness.js");

const ticks = 5 * 60 * 60;

test("three platforms play Horde with no desync", async (t) => {
  const env = { SHOAL_SECRET: "keep", WINEPREFIX: path.join(build, "wine"), WINEDEBUG: "-all" };
  const server = await serveGame(t, ["horde"], env);
  // With no window the computer plays. The delay makes each client guess, and roll back.
  const flags = ["headless", "json", "threads=1", `ticks=${ticks}`, "set=link.round_trip_ms=60"];
  const join = (name) => ["join", server.udp, "--name", name, ...flags.map((flag) => `--${flag}`)];
  const url = `${await serveSite(t)}/play.html?join=${server.websocket}&name=Browser&${flags.join("&")}#secret=keep`;
  const tab = await Tab.open(t, await openBrowser(t), url);
  tab.page.setDefaultTimeout(900_000);
  const linux = start(t, [shoal, ...join("Linux")], env);
  const wine = start(t, ["wine", path.join(build, "windows/bin/shoal.exe"), ...join("Wine")], env);

  const summaries = await Promise.all([linux, wine, tab].map((client) => client.summary()));
  server.stop();
  for (const { simd, stats } of summaries) {
    t.diagnostic(`${simd}: ${JSON.stringify(stats)}`);
    assert.ok(stats.verified_ticks > 0.95 * ticks && stats.corrections > 0 && stats.kills > 0);
    assert.equal(stats.desyncs, 0);
  }
  assert.equal((await server.summary()).stats.desyncs, 0);
  assert.doesNotMatch(server.said.stderr, /rejoined/);
});
