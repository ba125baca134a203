// Runs a program of the web folder headless under Node.js, with the machine's own files. It is copied to bin/NAME.js.
// With --threads 1 it takes the build without threads, as a page on a plain static host does.

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const words = process.argv.slice(2);
const name = path.basename(__filename, ".js");
const threads = Number(/--threads[ =](\d+)/.exec(words.join(" "))?.[1] ?? 0);

/** @param {Program} program */
function mountFiles({ FS }) {
  /** @type {(from: string, to: string) => void} */
  const mount = (from, to) => {
    FS.mkdirTree(to);
    FS.mount(FS.filesystems.NODEFS, { root: from }, to);
  };
  for (const top of fs.readdirSync("/", { withFileTypes: true })) {
    if (top.isDirectory() && !["assets", "dev", "proc"].includes(top.name)) mount(`/${top.name}`, `/${top.name}`);
  }
  mount(path.join(__dirname, "../assets"), "/assets");
  FS.chdir(process.cwd());
}

/** @param {Program} program */
async function run(program) {
  mountFiles(program);
  try {
    return program.callMain(words);
  } catch (error) {
    if (!program.hasLentLoop) throw error; // That is how `main` lends it.
  }
  let isInterrupted = false;
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => (isInterrupted = true));
  while (!isInterrupted && program._shoal_frame()) await new Promise((resolve) => setTimeout(resolve, 4));
  return program._shoal_finish();
}

/** @type {typeof createProgram} */
const create = require(`./${threads === 1 ? "single" : "threads"}/${name}.js`);
create({
  endpoints: 0,
  threads: Math.min(threads || os.cpus().length, 256),
  thisProgram: name,
  preRun: [({ ENV }) => Object.assign(ENV, process.env)],
})
  .then(run)
  // Idle workers would keep the process alive, and a pipe may not have taken all the output yet.
  .then((status) => process.stdout.write("", () => process.exit(status)));
