// Starts Python with the core in it. `zip` is the bytes of core.zip.
import { loadPyodide } from "./pyodide/pyodide.mjs";

export async function startPython(zip) {
  const python = await loadPyodide();
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(new Uint8Array(zip), "zip", { extractDir });
  return python;
}
