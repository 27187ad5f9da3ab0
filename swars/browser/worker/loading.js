// Downloads and starts Python, with the game in its site-packages.

/** @import { FromWorker, Manifest, Trouble } from "../common/types.js" */
/** @typedef {import("pyodide").PyodideAPI & { site: string }} Python */

/** @type {Python | undefined} For whoever looks in from the console. */
export let python;

/** @param {FromWorker} message @param {Transferable[]} transfer */
export function tell(message, transfer = []) {
  self.postMessage(message, transfer);
}

export class TroubleError extends Error {
  /** @param {Trouble} trouble @param {unknown} cause */
  constructor(trouble, cause) {
    super(String(cause));
    this.trouble = trouble;
  }
}

/** @param {string} root @param {Manifest} manifest @param {string} home */
export async function loadPython(root, manifest, home) {
  const { fetch } = self;
  const { instantiateStreaming } = WebAssembly;
  try {
    // Pyodide fetches its own files, and where one fails it only warns, and waits for ever.
    return await new Promise((resolve, reject) => {
      self.fetch = counting(fetch, root, manifest, reject);
      WebAssembly.instantiateStreaming = (source, imports) =>
        instantiateStreaming(source, imports).catch((error) => {
          const isRefused = error instanceof WebAssembly.CompileError;
          reject(new TroubleError(isRefused ? "unsupported" : "download", error));
          throw error;
        });
      assemble(root, manifest, home).then(resolve, reject);
    });
  } finally {
    self.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

/** @param {string} root @param {Manifest} manifest @param {string} home */
async function assemble(root, manifest, home) {
  const runtime = root + manifest.runtime;
  /** @param {string} name */
  const module = (name) =>
    import(runtime + name).catch((error) => {
      throw new TroubleError("download", error);
    });
  /** @param {string} url */
  const download = async (url) => (await fetch(url)).arrayBuffer();
  /** @param {typeof import("pyodide")} pyodide */
  const begin = (pyodide) =>
    pyodide.loadPyodide({ indexURL: runtime, env: { SWARS_HOME: home }, packages: [] });
  const [started, ciphers, ...archives] = await Promise.all([
    module("pyodide.mjs").then(begin),
    module("ciphers.js"),
    download(`${runtime}packages.zip`),
    download(`${root}${manifest.game}game.zip`),
  ]);
  const site = started.pyimport("site").getsitepackages()[0];
  for (const archive of archives) started.unpackArchive(archive, "zip", { extractDir: site });
  started.FS.mkdirTree(home);
  python = Object.assign(started, { site });
  return { python, ciphers };
}

/**
 * A `fetch` that reports progress, and calls `fail` for a file that does not come whole.
 * @param {typeof self.fetch} fetch
 * @param {string} root
 * @param {Manifest} manifest
 * @param {(error: TroubleError) => void} fail
 * @returns {typeof self.fetch}
 */
function counting(fetch, root, manifest, fail) {
  const total = Object.values(manifest.sizes).reduce((sum, size) => sum + size);
  let loaded = 0;

  /** @param {Response} response */
  async function count(response) {
    if (response.status === 404) throw new TroubleError("upgraded", response.url);
    if (!response.ok || !response.body) throw new Error(`HTTP status ${response.status}`);
    const size = manifest.sizes[response.url.slice(root.length)];
    const reader = response.body.getReader();
    let left = size;
    for (let part = await reader.read(); size && !part.done; part = await reader.read()) {
      left -= part.value.length;
      const before = Math.floor((100 * loaded) / total);
      loaded += part.value.length;
      if (Math.floor((100 * loaded) / total) > before) {
        tell({ kind: "progress", share: loaded / total });
      }
    }
    if (left) throw new Error("cut short");
  }

  /** @param {unknown} error */
  const failed = (error) =>
    fail(error instanceof TroubleError ? error : new TroubleError("download", error));

  return (url, options) => {
    const answer = fetch(url, options);
    answer.then((response) => count(response.clone())).catch(failed);
    return answer;
  };
}
