// node bundle.js OUTPUT: the ciphers as one module, because a worker has no import map.

import { buildSync } from "esbuild";

buildSync({
  entryPoints: ["recipe/ciphers.js"],
  outfile: process.argv[2],
  bundle: true,
  format: "esm",
  minify: true,
});
