// Keeps the program's home folder in IndexedDB, so that saves, options and block worlds last.
//
// Emscripten's own IDBFS stores a file only when that is closed, which a block world never is, and reads the files
// while the game goes on. Here each transaction holds the folder as it was at one moment, as a disk would after a crash.

export const home = "/home/player";
const store = "files";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Takes a lock for as long as the page lives, and says whether it could. The page before a reload may still be leaving.
 * @param {string} name
 * @returns {Promise<boolean>}
 */
function lock(name) {
  if (!isSecureContext) return Promise.resolve(true); // Plain HTTP has no locks.
  return new Promise((resolve) => {
    const hold = () => new Promise(() => resolve(true));
    navigator.locks.request(name, { signal: AbortSignal.timeout(3000) }, hold).catch(() => resolve(false));
  });
}

/**
 * @param {ProgramFiles} files
 * @param {string} folder
 * @returns {Generator<[string, FileStatus]>}
 */
function* filesIn(files, folder) {
  for (const name of files.readdir(folder)) {
    if (name === "." || name === "..") continue;
    const path = `${folder}/${name}`;
    const status = files.lstat(path);
    if (files.isDir(status.mode)) yield* filesIn(files, path);
    if (files.isFile(status.mode)) yield [path, status];
  }
}

/**
 * @param {ProgramFiles} files
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function writeFile(files, path, bytes) {
  files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  files.writeFile(path, bytes, { canOwn: true });
}

/**
 * Fills the home folder, and returns the function that stores what has changed in it since its last call.
 * @param {ProgramFiles} files
 * @param {string} name Each name has a folder of its own.
 * @param {(problem: string) => void} tell Gets why files are not being kept, or "" once they are again.
 * @returns {Promise<() => void>}
 */
export async function openHome(files, name, tell) {
  const isOnlyWriter = await lock(`shoal.${name}`);
  const opening = indexedDB.open(`shoal.${name}`, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(store, { keyPath: "path" });
  const database = await resultOf(opening);
  /** @type {{path: string, bytes: Uint8Array, written: number}[]} */
  const records = await resultOf(database.transaction(store).objectStore(store).getAll());
  for (const { path, bytes, written } of records) {
    writeFile(files, path, bytes);
    files.utime(path, written, written);
  }
  if (!isOnlyWriter) {
    tell("This game is open in another tab, so nothing that you save here is kept.");
    return () => {};
  }

  /** @param {FileStatus} status */
  const stampOf = (status) => `${status.ino} ${status.size} ${status.mtime.getTime()}`;
  // What each stored file was like. An empty stamp has it stored again.
  const stamps = new Map([...filesIn(files, home)].map(([path, status]) => [path, stampOf(status)]));

  return () => {
    const now = Date.now();
    const present = new Map(filesIn(files, home));
    const changed = [...present].filter(([path, status]) => stamps.get(path) !== stampOf(status));
    const gone = [...stamps.keys()].filter((path) => !present.has(path));
    if (changed.length + gone.length === 0) return;

    /** @param {unknown} error */
    const tryLater = (error) => {
      for (const path of [...changed.map(([each]) => each), ...gone]) stamps.set(path, "");
      tell(`Saves cannot be kept: ${error}`);
    };
    try {
      const copies = changed.map(([path, { mtime }]) => ({ path, bytes: files.readFile(path), written: +mtime }));
      const transaction = database.transaction(store, "readwrite", { durability: "strict" });
      transaction.oncomplete = () => tell("");
      transaction.onabort = () => tryLater(transaction.error);
      for (const copy of copies) transaction.objectStore(store).put(copy);
      for (const path of gone) transaction.objectStore(store).delete(path);
      transaction.commit(); // A page that is leaving would not get to do so by itself.
    } catch (error) {
      return tryLater(error); // The database has been closed, as when the site's data is cleared.
    }
    // A write later in this millisecond would leave the stamp as it is.
    for (const [path, status] of changed) stamps.set(path, +status.mtime < now ? stampOf(status) : "");
    for (const path of gone) stamps.delete(path);
  };
}
