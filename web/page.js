// Runs a game in a page: downloads it, gives it its canvas and files, and owns its main loop.

import { argumentsOf, mostThreads, takeSecret } from "./address.js";
import { Home, home, writeFile } from "./storage.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const progress = /** @type {HTMLProgressElement} */ (element("progress"));

/** The last lines of the program's standard error, which say why it has failed. @type {string[]} */
const complaints = [];

/** @param {string} text */
function showEnd(text) {
  element("message").textContent = text;
  element("cover").hidden = element("again").hidden = false;
  progress.hidden = true;
  element("again").onclick = () => location.reload();
  // SDL may still be taking every key.
  addEventListener("keydown", (event) => event.stopImmediatePropagation(), true);
  element("again").focus();
  document.exitPointerLock();
  setFullScreen(false);
}

/** @param {number} status */
function showExit(status) {
  showEnd(status === 0 ? "The game has ended." : complaints.join("\n"));
}

/** @param {unknown} error */
function showFailure(error) {
  const cause = error instanceof Error ? error.message : String(error);
  showEnd(["The game cannot run.", cause, ...complaints].join("\n"));
}

/** @param {string} text */
function showNotice(text) {
  element("notice").textContent = text;
  element("notice").hidden = text === "";
  element("notice").onclick = () => showNotice("");
}

/** @param {string} path */
async function get(path) {
  // Each visit asks whether a file has changed, so that the files of two versions are never mixed.
  const response = await fetch(path.split("/").map(encodeURIComponent).join("/"), { cache: "no-cache" });
  if (!response.ok || !response.body) throw new Error(`'${path}' could not be downloaded: status ${response.status}.`);
  return response;
}

/** @param {string} path */
async function download(path) {
  const counter = new TransformStream({
    transform(chunk, next) {
      progress.value += chunk.length;
      next.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response((await get(path)).body?.pipeThrough(counter)).arrayBuffer());
}

/** @param {string} path */
async function loadScript(path) {
  await (await get(path)).blob(); // This brings the cached one up to date.
  await new Promise((resolve, reject) => {
    const onerror = () => reject(new Error(`'${path}' could not be loaded.`));
    document.head.append(Object.assign(document.createElement("script"), { src: path, onload: resolve, onerror }));
  });
}

/** @param {boolean} needsPicture */
function checkBrowser(needsPicture) {
  if (typeof WebAssembly !== "object") throw new Error("This browser has no WebAssembly.");
  if (!needsPicture) return;
  const context = document.createElement("canvas").getContext("webgl2");
  if (!context) throw new Error("This browser has no WebGL 2, or it is switched off.");
  context.getExtension("WEBGL_lose_context")?.loseContext();
}

/** @param {boolean} isOn */
function setFullScreen(isOn) {
  // A browser allows it only just after a gesture, so a stored option waits for the first.
  onpointerup = onkeyup = isOn && !navigator.userActivation.isActive ? () => setFullScreen(true) : null;
  if (isOn && !onkeyup && document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => {});
  if (!isOn && document.fullscreenElement) void document.exitFullscreen();
}

/** @param {Program} program */
function prepareCanvas(program) {
  program.setFullScreen = setFullScreen;
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", () => focus()); // A frame of another site's page gets no keys without it.
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // This asks for it back.
    program.hasLostContext = true;
  });
  // The old objects are gone, and to delete one would be an error.
  canvas.addEventListener("webglcontextrestored", () => {
    const { buffers, framebuffers, programs, renderbuffers, shaders, textures, vaos } = program.GL;
    for (const objects of [buffers, framebuffers, programs, renderbuffers, shaders, textures, vaos]) objects.fill(null);
  });
  // A browser refuses the lock for a moment after Escape, and SDL asks again at the next click.
  const requestLock = canvas.requestPointerLock.bind(canvas);
  canvas.requestPointerLock = () => Promise.resolve(requestLock()).catch(() => {});
  // SDL takes every key that it sees.
  /** @param {KeyboardEvent} event */
  const spareBrowserKeys = (event) => {
    const reloads = event.code === "KeyR" && (event.ctrlKey || event.metaKey);
    if (reloads || event.code === "F11" || event.code === "F12") event.stopImmediatePropagation();
  };
  addEventListener("keydown", spareBrowserKeys, true);
}

/** A program that ends closes its sound, which rejects a request that is still pending, be it the page's or SDL's. */
function prepareSound() {
  for (const name of /** @type {const} */ (["resume", "suspend"])) {
    const request = AudioContext.prototype[name];
    AudioContext.prototype[name] = function () {
      return request.call(this).catch(() => {});
    };
  }
}

/**
 * Downloads the program and its assets, and returns it ready for `callMain`.
 * @param {Manifest} game
 * @param {string | null} secret
 */
async function load(game, secret) {
  const stem = `bin/${crossOriginIsolated ? "threads" : "single"}/${game.name}`;
  const assets = Object.keys(game.sizes).filter((path) => path.startsWith("assets/"));
  const paths = [`${stem}.wasm`, ...assets];
  progress.max = paths.reduce((sum, path) => sum + game.sizes[path], 0);
  progress.value = 0;
  const [[wasmBinary, ...contents]] = await Promise.all([Promise.all(paths.map(download)), loadScript(`${stem}.js`)]);
  if (!WebAssembly.validate(wasmBinary))
    throw new Error("This browser is too old: it lacks WebAssembly's SIMD, exceptions or atomics.");

  const program = await createProgram({
    wasmBinary,
    canvas,
    endpoints: 0,
    threads: mostThreads,
    thisProgram: game.name,
    print: (line) => console.log(line),
    printErr(line) {
      console.warn(line);
      complaints.push(line);
      complaints.splice(0, complaints.length - 5);
    },
    preRun: [({ ENV }) => Object.assign(ENV, { HOME: home }, secret === null ? {} : { SHOAL_SECRET: secret })],
  });
  assets.forEach((path, index) => writeFile(program.FS, `/${path}`, contents[index]));
  program.FS.mkdirTree(home);
  program.FS.symlink(home, "/libsdl"); // Where SDL has a game keep its options.
  program.FS.chdir(home);
  return program;
}

/**
 * Runs the program's frames until it ends.
 * @param {Program} program
 * @param {() => void} keepFiles
 */
function runFrames(program, keepFiles) {
  let isRunning = true;
  /** @param {() => void} work */
  const guarded = (work) => () => {
    try {
      if (isRunning) work();
    } catch (error) {
      isRunning = false;
      void program.SDL2?.audioContext?.suspend();
      showFailure(error);
      throw error;
    }
  };
  const finish = guarded(() => {
    const status = program._shoal_finish();
    isRunning = false;
    keepFiles();
    showExit(status);
  });
  const frame = guarded(() => program._shoal_frame() || finish());

  requestAnimationFrame(function next() {
    frame();
    if (isRunning) requestAnimationFrame(next);
  });
  // A hidden page gets no animation frames, and its timers are slowed, but a worker's are not. An offline game waits,
  // and an online one keeps up with its server.
  const timer = new Worker(URL.createObjectURL(new Blob(["onmessage = () => setTimeout(() => postMessage(0), 10)"])));
  timer.onmessage = () => {
    if (!document.hidden || !isRunning || program.endpoints === 0) return;
    frame();
    timer.postMessage(0);
  };
  document.addEventListener("visibilitychange", () => {
    keepFiles();
    timer.postMessage(0);
    const sound = program.SDL2?.audioContext;
    if (isRunning && navigator.userActivation.hasBeenActive)
      void (document.hidden ? sound?.suspend() : sound?.resume());
  });
  setInterval(keepFiles, 250);
  addEventListener("pagehide", finish);
}

async function start() {
  element("message").textContent = "Loading";
  progress.hidden = false;
  const query = new URLSearchParams(location.search);
  const secret = takeSecret(query);
  checkBrowser(!query.has("headless"));
  /** @type {Manifest} */
  const game = await (await get("game.json")).json();
  const words = argumentsOf(query, game.hasSamples);
  const program = await load(game, secret);
  const name = game.hasSamples ? `samples.${query.get("sample") ?? "online"}` : game.name;
  /** @param {Error} error */
  const tellOfStorage = (error) => showNotice(`Saves cannot be kept: ${error.message}`);
  const folder = await Home.open(program.FS, name, showNotice).catch(tellOfStorage);
  const keepFiles = () => folder?.keep();
  addEventListener("focus", () => folder?.refresh().catch(tellOfStorage));
  prepareCanvas(program);
  prepareSound();
  try {
    const status = program.callMain(words);
    keepFiles();
    return showExit(status);
  } catch (error) {
    if (!program.hasLentLoop) throw error; // That is how `main` lends it.
  }
  element("cover").hidden = true;
  runFrames(program, keepFiles);
}

start().catch(showFailure);
