// What the page uses of the module that Emscripten writes, and of game.json.

interface Manifest {
  name: string;
  hasSamples: boolean;
  /** The bytes of each file that may have to be downloaded. */
  sizes: Record<string, number>;
}

interface FileStatus {
  ino: number;
  mode: number;
  size: number;
  mtime: Date;
}

interface ProgramFiles {
  analyzePath(path: string): { exists: boolean };
  chdir(path: string): void;
  filesystems: { NODEFS: object };
  isDir(mode: number): boolean;
  isFile(mode: number): boolean;
  lstat(path: string): FileStatus;
  mkdirTree(path: string): void;
  mount(type: object, options: { root: string }, path: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array;
  streams: ({ path: string } | null)[];
  symlink(target: string, path: string): void;
  unlink(path: string): void;
  utime(path: string, read: number, written: number): void;
  writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
}

interface ProgramOptions {
  canvas?: HTMLCanvasElement;
  /** How many of the network's endpoints the program has open. */
  endpoints: number;
  preRun: ((program: Program) => void)[];
  print?(line: string): void;
  printErr?(line: string): void;
  thisProgram: string;
  /** The most threads that the job system may have. */
  threads: number;
  wasmBinary?: Uint8Array;
}

interface Program extends ProgramOptions {
  ENV: Record<string, string>;
  FS: ProgramFiles;
  /** The WebGL objects of each kind, by their numbers in OpenGL. */
  GL: Record<string, (object | null)[]>;
  SDL2?: { audioContext?: AudioContext };
  callMain(words: string[]): number;
  hasLentLoop?: boolean;
  hasLostContext?: boolean;
  setFullScreen?(isOn: boolean): void;
  _shoal_frame(): number;
  _shoal_finish(): number;
}

declare function createProgram(options: ProgramOptions): Promise<Program>;
