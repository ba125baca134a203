// Keeps the program's home folder in IndexedDB, so that saves, options and block worlds last.
//
// Emscripten's own IDBFS stores a file only when that is closed, which a block world never is, and reads the files
// while the game goes on. Here each transaction holds the files as they were at one moment, as a disk would after a
// crash.
//
// Tabs share the folder without a lock, which plain HTTP lacks. Each file is a multi-value register: a tab replaces
// only the version that it had, so two tabs that change one file leave two versions, and the next load names them apart.

export const home = "/home/player";
const store = "versions";

/**
 * One stored state of a file, and of its rollback journal if it is a database of SQLite's.
 * @typedef {object} Version
 * @property {[string, number, number]} key The path, the tab that wrote it, and that tab's count of writes.
 * @property {Uint8Array} bytes
 * @property {Uint8Array | null} journal
 * @property {number} written
 */

/** @param {string} path */
const journalOf = (path) => `${path}-journal`;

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
 * A text that changes when a file or its journal does.
 * @param {FileStatus[]} parts
 */
const stampOf = (parts) => parts.map(({ ino, size, mtime }) => `${ino} ${size} ${+mtime}`).join();

export class Home {
  #tab = Math.random();
  #writes = 0;
  /** What each file was like when it was last stored or taken. An empty stamp has it stored again. */
  #stamps = /** @type {Map<string, string>} */ (new Map());
  /** The version by another tab that each file was taken from. */
  #origins = /** @type {Map<string, Version["key"]>} */ (new Map());

  /**
   * Fills the home folder.
   * @param {ProgramFiles} files
   * @param {string} name Each name has a folder of its own.
   * @param {(notice: string) => void} tell Gets what the player should know, or "" once files are being kept again.
   */
  static async open(files, name, tell) {
    const opening = indexedDB.open(`shoal.${name}`, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(store, { keyPath: "key" });
    const folder = new Home(files, await resultOf(opening), tell);
    const versions = await folder.#read();
    const paths = new Set(versions.map(({ key }) => key[0]));
    for (const version of versions) {
      const [path] = version.key;
      if (!folder.#origins.has(path)) {
        folder.#take(version, path);
        continue;
      }
      let number = 2;
      while (paths.has(`${path}.${number}`)) ++number;
      paths.add(`${path}.${number}`);
      folder.#take(version, `${path}.${number}`);
      const file = path.slice(home.length + 1);
      tell(`Two tabs have changed '${file}'. The older version is kept as '${file}.${number}'.`);
    }
    return folder;
  }

  /**
   * @param {ProgramFiles} files
   * @param {IDBDatabase} database
   * @param {(notice: string) => void} tell
   */
  constructor(files, database, tell) {
    this.files = files;
    this.database = database;
    this.tell = tell;
    this.hasFailed = false;
  }

  /** Stores what has changed since the last call. */
  keep() {
    const now = Date.now();
    const present = this.#list();
    const stale = [...new Set([...present.keys(), ...this.#stamps.keys()])].filter(
      (path) => this.#stamps.get(path) !== present.get(path)?.stamp,
    );
    if (stale.length === 0) return;

    /** @param {unknown} error */
    const tryLater = (error) => {
      for (const path of stale) this.#stamps.set(path, "");
      this.hasFailed = true;
      this.tell(`Saves cannot be kept: ${error}`);
    };
    try {
      // Every copy is made first, so that a failure leaves no transaction half filled.
      const copies = stale.flatMap((path) => {
        const file = present.get(path);
        if (!file) return [];
        const journal = file.hasJournal ? this.files.readFile(journalOf(path)) : null;
        const key = [path, this.#tab, ++this.#writes];
        return { key, bytes: this.files.readFile(path), journal, written: file.written };
      });
      const transaction = this.database.transaction(store, "readwrite", { durability: "strict" });
      transaction.onabort = () => tryLater(transaction.error);
      transaction.oncomplete = () => {
        if (this.hasFailed) this.tell("");
        this.hasFailed = false;
      };
      const versions = transaction.objectStore(store);
      for (const path of stale) {
        versions.delete(IDBKeyRange.bound([path, this.#tab], [path, this.#tab, Infinity]));
        const origin = this.#origins.get(path);
        if (origin) versions.delete(origin);
      }
      for (const copy of copies) versions.add(copy);
      transaction.commit(); // A page that is leaving would not get to do so by itself.
    } catch (error) {
      return tryLater(error); // The database has been closed, as when the site's data is cleared.
    }
    for (const path of stale) {
      const file = present.get(path);
      if (!file) this.#stamps.delete(path);
      // A write later in this millisecond would leave the stamp as it is.
      else this.#stamps.set(path, file.written === now ? "" : file.stamp);
    }
  }

  /** Takes what other tabs have stored, but for files that this one has open, or has changed too. */
  async refresh() {
    const writes = this.#writes;
    const keys = /** @type {Version["key"][]} */ (await resultOf(this.#stored().getAllKeys()));
    if (keys.every((key) => this.#has(key))) return;
    const versions = await this.#read();
    if (writes !== this.#writes) return;
    const present = this.#list();
    const settled = new Set(this.files.streams.map((stream) => stream?.path));
    for (const { key } of versions) if (this.#has(key)) settled.add(key[0]);
    for (const version of versions) {
      const [path] = version.key;
      if (!settled.has(path) && this.#stamps.get(path) === present.get(path)?.stamp) this.#take(version, path);
      settled.add(path);
    }
  }

  /**
   * Whether this tab wrote that version, or has taken it.
   * @param {Version["key"]} key
   */
  #has(key) {
    return key[1] === this.#tab || String(key) === String(this.#origins.get(key[0]));
  }

  #stored() {
    return this.database.transaction(store).objectStore(store);
  }

  /** All versions, the newest first. */
  async #read() {
    /** @type {Version[]} */
    const versions = await resultOf(this.#stored().getAll());
    return versions.sort((a, b) => b.written - a.written);
  }

  /** The files of the folder. A journal counts as part of its database. */
  #list() {
    const all = new Map(filesIn(this.files, home));
    const journals = new Set([...all.keys()].map(journalOf));
    const entries = [...all].filter(([path]) => !journals.has(path));
    return new Map(
      entries.map(([path, status]) => {
        const journal = all.get(journalOf(path));
        const parts = journal ? [status, journal] : [status];
        const stamp = stampOf(parts);
        return [path, { stamp, hasJournal: !!journal, written: Math.max(...parts.map(({ mtime }) => +mtime)) }];
      }),
    );
  }

  /**
   * Writes a version into the folder. Under a new name, it counts as changed.
   * @param {Version} version
   * @param {string} path
   */
  #take({ key, bytes, journal, written }, path) {
    const parts = [];
    for (const [each, content] of /** @type {const} */ ([
      [path, bytes],
      [journalOf(path), journal],
    ])) {
      if (this.files.analyzePath(each).exists) this.files.unlink(each);
      if (!content) continue;
      writeFile(this.files, each, content);
      this.files.utime(each, written, written);
      parts.push(this.files.lstat(each));
    }
    this.#origins.set(path, key);
    this.#stamps.set(path, path === key[0] ? stampOf(parts) : "");
  }
}
