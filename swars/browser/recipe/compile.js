// node compile.js RUNTIME LEVEL ARCHIVE...: turns each archive's sources into the bytecode of the
// runtime's own Python, in place. A visitor would otherwise wait for that on every visit.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const COMPILE = `
import importlib.util, marshal, warnings, zipfile

def compile_archive(level):
    warnings.simplefilter("ignore")
    with zipfile.ZipFile("/in.zip") as sources, zipfile.ZipFile("/out.zip", "w") as compiled:
        for name in sources.namelist():
            data = sources.read(name)
            if name.endswith(".py"):
                try:
                    code = compile(data, name, "exec", dont_inherit=True, optimize=level)
                    data = importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
                    name += "c"
                except SyntaxError:
                    pass  # It fails when it is imported, where a player is told which mode it was.
            compiled.writestr(zipfile.ZipInfo(name), data)

compile_archive
`;

const [runtime, level, ...archives] = process.argv.slice(2);
/** @type {typeof import("pyodide")} */
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")).href);
const pyodide = await loadPyodide({ indexURL: runtime });
const compileArchive = pyodide.runPython(COMPILE);
for (const archive of archives) {
  pyodide.FS.writeFile("/in.zip", readFileSync(archive));
  compileArchive(Number(level));
  writeFileSync(archive, pyodide.FS.readFile("/out.zip"));
}
