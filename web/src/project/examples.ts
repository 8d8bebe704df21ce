// The examples that a first visit offers. listings/examples.json names them.

import catalog from "../../../listings/examples.json";
import { EMPTY_PROJECT, fileName } from "./current";
import type { Work } from "./format";

const FILES = import.meta.glob<string>(["../../../listings/*/**", "!**/*.{l,pdf,pyc}"], {
  query: "?raw",
  import: "default",
  eager: true,
});

export interface Example {
  title: string;
  cpu: string;
  about: string;
  target: string;
  files: string[]; // Paths in listings/. In the project, only their last names remain.
  linked?: number; // How many of the files, from the first, make the program. The default is 1.
  bitmap?: string;
  assignment?: string;
}

export const EXAMPLES: Example[] = catalog;

export function workOf(example: Example): Work {
  const { title, target, files, linked = 1, bitmap = "", assignment = "" } = example;
  const texts = files.map((path) => [fileName(path), FILES[`../../../listings/${path}`]]);
  const sources = files.slice(0, linked).map(fileName);
  const settings = { sources, target, bitmap, assignment };
  return {
    name: title,
    project: { ...EMPTY_PROJECT, ...settings, texts: Object.fromEntries(texts) },
  };
}
