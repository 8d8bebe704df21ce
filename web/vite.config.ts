import { readFileSync, statSync } from "node:fs";
import { version } from "pyodide";
import { defineConfig, type Plugin } from "vite";

// Pyodide fetches these by name, so their folder carries the version that keeps caches fresh.
const FETCHED = ["pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"];
const IMPORTED = "pyodide.asm.mjs";

const downloads = [
  "generated/python.zip",
  ...FETCHED.map((name) => `node_modules/pyodide/${name}`),
];

function copyPyodide(): Plugin {
  return {
    name: "copy-pyodide",
    generateBundle() {
      for (const name of [IMPORTED, ...FETCHED]) {
        const source = readFileSync(`node_modules/pyodide/${name}`);
        // Many hosts do not know that `.mjs` is JavaScript.
        const fileName = `assets/pyodide-${version}/${name.replace(/mjs$/, "js")}`;
        this.emitFile({ type: "asset", fileName, source });
      }
    },
  };
}

export default defineConfig({
  base: "./", // The site must work from any sub-path.
  define: { DOWNLOAD_BYTES: downloads.reduce((sum, path) => sum + statSync(path).size, 0) },
  plugins: [copyPyodide()],
  // Pyodide imports Node's own modules only when it runs under Node.
  worker: { format: "es", rolldownOptions: { external: /^node:/ } },
  build: { chunkSizeWarningLimit: 1000, license: { fileName: "licenses.md" } },
});
