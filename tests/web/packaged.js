// A project from `shoal new`, outside the checkout, is packaged for each platform and run from another folder.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { Tab, build, openBrowser, serveSite, shoal, start, temporaryFolder } = require("./harness.js");

const run = (words, cwd) => execFileSync(words[0], words.slice(1), { cwd, stdio: ["ignore", "ignore", "inherit"] });

test("a new game is packaged for Linux, Windows and the web", async (t) => {
  const [project, elsewhere] = [path.join(temporaryFolder(t), "my games/comets"), temporaryFolder(t)];
  run([shoal, "new", project]);
  fs.mkdirSync(`${project}/assets`);
  fs.writeFileSync(`${project}/assets/鯨 #1.txt`, "krill");
  fs.writeFileSync(`${project}/assets/.private`, "not for players");
  const main = fs.readFileSync(`${project}/main.cpp`, "utf8");
  const needsAsset =
    'int main(int argc, char** argv) { if (!shoal::read_file(shoal::asset_path("鯨 #1.txt"), 5)) return 3;';
  const includes = "#include <shoal/core/input_file.hpp>\n#include <shoal/core/program_files.hpp>\n";
  fs.writeFileSync(`${project}/main.cpp`, includes + main.replace("int main(int argc, char** argv) {", needsAsset));
  run(["cmake", "-B", "build", `-Dshoal_DIR=${path.join(shoal, "../../lib/cmake/shoal")}`], project);
  fs.mkdirSync(`${project}/build/web`);
  fs.writeFileSync(`${project}/build/web/index.html`, "another site");
  assert.throws(() => run(["cmake", "--build", "build", "-t", "package_web"], project));
  assert.equal(fs.readFileSync(`${project}/build/web/index.html`, "utf8"), "another site");
  fs.rmSync(`${project}/build/web/index.html`);
  for (const platform of ["linux", "windows", "web"])
    run(["cmake", "--build", "build", "-t", `package_${platform}`], project);
  // A page of the game's own needs no new link.
  const linked = () => ["single", "threads"].map((each) => fs.statSync(`${wasm}/${each}/comets.wasm`).mtimeMs);
  const wasm = `${project}/build/packages/cmake/web/bin`;
  const before = linked();
  const page = fs.readFileSync(`${project}/build/web/index.html`, "utf8");
  fs.writeFileSync(
    `${project}/index.html`,
    page.replace("<title>", '<meta name="description" content="Ours" /><title>'),
  );
  run(["cmake", "--build", "build", "-t", "package_web"], project);
  assert.deepEqual(linked(), before);
  assert.match(fs.readFileSync(`${project}/build/web/index.html`, "utf8"), /Ours/);

  for (const archive of ["linux.tar.gz", "windows.zip"])
    run(["cmake", "-E", "tar", "xf", `${project}/build/packages/comets-${archive}`], elsewhere);
  fs.cpSync(`${project}/build/web`, `${elsewhere}/web`, { recursive: true });
  fs.rmSync(project, { recursive: true });
  const has = (file) => fs.existsSync(`${elsewhere}/${file}`);
  const licences = [
    "comets/licences/shoal.txt",
    "comets/licences/Apache-2.0",
    "web/licences/freetype",
    "web/licences/fonts-dejavu-core.txt",
  ];
  assert.deepEqual(licences.filter(has), licences);
  assert.deepEqual(["comets/assets/.private", "web/assets/.private", "comets/lib/libz.so.1"].filter(has), []);

  const flags = ["--headless", "--json", "--ticks", "300"];
  const wine = { WINEPREFIX: path.join(build, "wine"), WINEDEBUG: "-all", LC_ALL: "C.UTF-8" };
  const [context, site] = [await openBrowser(t), await serveSite(t, { folder: `${elsewhere}/web` })];
  const hashes = [];
  for (const each of [
    start(t, [`${elsewhere}/comets/comets`, ...flags]),
    start(t, ["wine", `${elsewhere}/comets/comets.exe`, ...flags], wine),
    await Tab.open(t, context, `${site}/?headless&json&ticks=300`),
  ])
    hashes.push((await each.summary()).state_hash);
  assert.equal(new Set(hashes).size, 1, String(hashes));

  await context.pages()[0].close();
  const tab = await (await Tab.open(t, context, site)).started();
  await tab.hold("d", 20);
  assert.ok((await tab.screenshot("comets")).length > 10_000);
});
