// Files that come from the user's disk, and the project on its way back there.

import type { Project } from "../../generated/protocol";
import { bytesOf, inBase64 } from "../engine/base64";
import { ask, Refusal } from "../engine/client";
import { download } from "../shell/download";
import { announce } from "../shell/notices";
import { panel } from "../shell/view";
import {
  changeProject,
  fileName,
  firstPath,
  openPath,
  pathsOf,
  project,
  projectId,
  projectName,
} from "./current";
import { parse, serialize, Unreadable, type Work } from "./format";
import { openNew } from "./keeping";

const SETTINGS = "workbench.json"; // In a downloaded zip, this holds all but the files.
const MOST_MIB = 16;

async function unpack(files: File[]): Promise<Project> {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_MIB << 20) {
    throw new Refusal(`The workbench opens ${MOST_MIB} MiB of files at most.`);
  }
  const encode = async (file: File) => {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return [file.name, inBase64(bytes)];
  };
  return ask("importing.unpack", Object.fromEntries(await Promise.all(files.map(encode))));
}

export async function openFromDisk(files: File[]): Promise<void> {
  const names = files.map((file) => file.name).join(", ");
  announce(`Opening ${names}…`); // Finding the target may take some seconds.
  const work = await workIn(files);
  openNew(work);
  announce(`Opened ${names}, for the target ${work.project.target || "that the source names"}.`);
}

async function workIn(files: File[]): Promise<Work> {
  const unpacked = await unpack(files);
  const { [SETTINGS]: settings, ...texts } = unpacked.texts;
  if (settings) {
    const { name, project } = settingsIn(settings);
    return { name, project: { ...project, texts, binaries: unpacked.binaries } };
  }
  const arranged = await ask("importing.arrange", unpacked);
  const name = (files.length > 1 && arranged.sources[0]) || files[0]?.name || "";
  return { name: name.replace(/\.\w+$/, ""), project: arranged };
}

function settingsIn(json: string): Work {
  try {
    return parse(json);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    throw new Refusal(`${SETTINGS} cannot be opened: ${error.message}.`);
  }
}

export async function addFromDisk(files: File[]): Promise<void> {
  const added = await unpack(files);
  const paths = pathsOf(added);
  const clashes = pathsOf(project.value).filter((path) => paths.includes(path));
  if (clashes.length && !confirm(`Replace ${clashes.join(", ")}?`)) return;
  const { texts, binaries } = project.value;
  const without = (held: Project["texts"]) =>
    Object.fromEntries(Object.entries(held).filter(([path]) => !clashes.includes(path)));
  changeProject({
    texts: { ...without(texts), ...added.texts },
    binaries: { ...without(binaries), ...added.binaries },
  });
  announce(`Added ${paths.join(", ")}.`);
  await adoptAssignment(paths);
}

async function adoptAssignment(added: string[]): Promise<void> {
  const id = projectId.value;
  const adopted = await ask("importing.adopt_assignment", project.value, added);
  if (!adopted || id !== projectId.value) return;
  const { texts, sources, target, bitmap, assignment } = adopted;
  // Whatever was typed meanwhile is kept.
  changeProject({
    texts: { ...texts, ...project.value.texts },
    sources,
    target,
    bitmap,
    assignment,
  });
  openPath.value = firstPath(adopted);
  panel.value = "tests";
  announce(`Added ${added.join(", ")}. The tests are of ${sources.join(", ") || "no file yet"}.`);
}

export async function downloadProject(): Promise<void> {
  const name = projectName.value;
  const settings = serialize({ name, project: { ...project.value, texts: {}, binaries: {} } });
  const whole = { ...project.value, texts: { [SETTINGS]: settings, ...project.value.texts } };
  download(`${name}.zip`, bytesOf(await ask("importing.pack", whole)));
}

export async function downloadFile(path: string): Promise<void> {
  download(fileName(path), bytesOf(await ask("importing.bytes_of", project.value, path)));
}
