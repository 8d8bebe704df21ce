import { readFileSync } from "node:fs";
import { version } from "pyodide";
import { defineConfig, type Plugin } from "vite";

// Pyodide fetches these by name, so their folder carries the version that keeps caches fresh.
const PYODIDE_FILES = [
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
];

function copyPyodide(): Plugin {
  return {
    name: "copy-pyodide",
    generateBundle() {
      for (const name of PYODIDE_FILES) {
        const source = readFileSync(`node_modules/pyodide/${name}`);
        this.emitFile({ type: "asset", fileName: `assets/pyodide-${version}/${name}`, source });
      }
    },
  };
}

export default defineConfig({
  base: "./", // The site must work from any sub-path.
  plugins: [copyPyodide()],
  // Pyodide imports Node's own modules only when it runs under Node.
  worker: { format: "es", rolldownOptions: { external: /^node:/ } },
  build: { chunkSizeWarningLimit: 1000 },
});
