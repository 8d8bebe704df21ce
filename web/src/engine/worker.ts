// Runs smalpy under Pyodide, away from the page, so that no program can freeze the page.

import { loadPyodide, version } from "pyodide";
import archiveUrl from "../../generated/python.zip?url";
import type { Message, Question } from "./messages";

type Answer = (request: string, parameters: string) => string;

const send = (message: Message) => postMessage(message);

async function start(): Promise<Answer> {
  const [pyodide, archive] = await Promise.all([
    loadPyodide({ indexURL: new URL(`pyodide-${version}/`, location.href).href }),
    fetch(archiveUrl).then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(archive, "zip");
  return pyodide.runPython("from smalpy.workbench.bridge import Workbench; Workbench().answer");
}

const started = start();
started.then(
  () => send({ kind: "ready" }),
  (error) => send({ kind: "failed", reason: String(error) }),
);

self.onmessage = async ({ data: { id, request, parameters } }: MessageEvent<Question>) => {
  try {
    send({ kind: "reply", id, json: (await started)(request, parameters) });
  } catch (error) {
    send({ kind: "crash", id, reason: String(error) });
  }
};
