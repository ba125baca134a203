// A browser on a native server. Every socket is on loopback.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { test } = require("node:test");
const { Tab, openBrowser, play, serveGame, serveSite, sleep, temporaryFolder } = require("./harness.js");

const horde = ["horde", "--set", "horde.enemies=60"];
const whales = ["whales", "--set", "whales.fish=200"];

test("a browser plays a replicated game with a secret, and gets its seat back after a reload", async (t) => {
  const server = await serveGame(t, whales, { SHOAL_SECRET: "kr+ill/=" });
  const asked = [];
  const watch = async (page) => {
    page.on("request", (request) => asked.push(request.url())).on("websocket", (socket) => asked.push(socket.url()));
  };
  const tab = await play(t, `join=${server.websocket}&name=<b>Ada&json#secret=kr+ill/=`, {}, watch);
  await server.line(/whale 1 "<b>Ada" joined/);
  assert.ok(![tab.page.url(), ...asked].some((url) => url.includes("ill")), String(asked));
  await tab.reload();
  await server.line(/whale 1 "<b>Ada" rejoined/);
  await tab.frames(30);
  await tab.screenshot("whales-online");
  assert.ok((await tab.leave()).stats.replicated_entities > 100);

  const stranger = await Tab.open(t, tab.page.context(), `${tab.page.url()}#secret=kelp`);
  assert.match(await stranger.message(), /the secret is wrong/);
});

test("a browser joins a rollback game from the menu, and keeps up while it is hidden", async (t) => {
  const server = await serveGame(t, [...horde, "--set", "net.timeout=4"]);
  const tab = await play(t, "sample=horde&json&set=window.stats=false&set=horde.enemies=60", { isolated: true });
  await tab.page.setViewportSize({ width: 480, height: 270 });
  await tab.press("ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter");
  await tab.page.keyboard.type(server.websocket);
  await tab.press("Enter");
  await tab.screenshot("horde-join");
  await tab.press("Enter");
  await server.line(/player 1 .* joined/);
  await tab.frames(10);
  await tab.screenshot("horde-online");
  await tab.setHidden(true);
  await sleep(8000);
  await tab.setHidden(false);
  assert.doesNotMatch(server.said.stderr, /player 1 .* left/);
  const { stats } = await tab.leave();
  assert.ok(stats.verified_ticks > 400 && stats.desyncs === 0, JSON.stringify(stats));
});

test("a page on HTTPS joins by wss, and only from an origin that the server names", async (t) => {
  const folder = temporaryFolder(t);
  const [key, cert] = [`${folder}/key.pem`, `${folder}/cert.pem`];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1".split(" ");
  execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const tls = { key: fs.readFileSync(key), cert: fs.readFileSync(cert) };
  const [site, otherSite] = [await serveSite(t, { tls }), await serveSite(t, { tls })];
  const server = await serveGame(t, [...horde, "--origin", site, "--tls-certificate", cert, "--tls-key", key]);
  const context = await openBrowser(t);
  const join = (from, address) => Tab.open(t, context, `${from}/play.html?join=${address}&headless&json&ticks=120`);

  const { stats } = await (await join(site, server.websocket.slice("wss://".length))).summary();
  assert.ok(stats.verified_ticks > 60 && stats.desyncs === 0, JSON.stringify(stats));
  assert.match(await (await join(site, server.websocket.replace("wss", "ws"))).message(), /must be wss/);

  const refused = await join(otherSite, server.websocket);
  assert.match(await refused.message(), /no answer/);
  await server.line(new RegExp(`refused a page from ${otherSite},`));
  refused.errors = refused.errors.filter((line) => !line.startsWith("WebSocket connection"));
});
