// Turns a page's address into the program's command line.

// Anyone can write a link, so it gets no flag that reads or writes a file, such as --load or --save.
const switches = ["debugger", "headless", "json", "spectate"];
const options = ["name", "seed", "set", "simd", "threads", "ticks"];

export const mostThreads = Math.min(navigator.hardwareConcurrency, 8);

/**
 * @param {URLSearchParams} query
 * @param {boolean} hasSamples Whether the program is the `shoal` command.
 * @returns {string[]}
 */
export function argumentsOf(query, hasSamples) {
  // A thread beyond those that the page has ready could never start while the program waits for it.
  if (query.has("threads")) query.set("threads", String(Math.min(Number(query.get("threads")), mostThreads)));
  if (query.has("secret"))
    throw new Error("A secret must not be in the query, which web servers log. Write #secret= in place of &secret=.");
  const server = query.get("join");
  const sample = query.get("sample") ?? "";
  if (server !== null && !/^[\w[]/.test(server)) throw new Error(`'${server}' is no server's address.`);
  if (server === null && hasSamples && !/^[a-z]+$/.test(sample)) throw new Error("This address names no sample.");

  const words = server !== null ? ["join", server] : hasSamples ? ["run", sample] : [];
  // Other keys are left alone, since sites add their own to links.
  for (const [key, value] of query) {
    if (switches.includes(key)) words.push(`--${key}`);
    if (options.includes(key) && value !== "") words.push(`--${key}=${value}`);
  }
  return words;
}

/**
 * Takes the secret out of the fragment, which is never sent, and out of sight. It is kept for a reload of this tab, and
 * is given to no other server.
 * @param {URLSearchParams} query
 * @returns {string | null}
 */
export function takeSecret(query) {
  const key = `shoal.secret ${query.get("join")}`;
  if (!location.hash.startsWith("#secret=")) return query.has("join") ? sessionStorage.getItem(key) : null;
  // URLSearchParams would take the + of Base64 for a space.
  const secret = decodeURIComponent(location.hash.slice("#secret=".length));
  history.replaceState(null, "", location.pathname + location.search);
  sessionStorage.setItem(key, secret);
  return secret;
}
