// Adding, renaming and deleting the files of the open project.

import { batch } from "@preact/signals";
import type { Project } from "../../generated/protocol";
import { changeProject, firstPath, openPath, pathsOf, project, setText } from "./current";

/** Why a name cannot be given to a file, or nothing if it can. */
export function faultOfName(path: string): string {
  if (path.split("/").some((name) => ["", ".", ".."].includes(name)) || /[\\:]/.test(path)) {
    return "Give a name such as sort.asm or lib/io.inc.";
  }
  const isTaken = pathsOf(project.value).some((each) => each.toLowerCase() === path.toLowerCase());
  return isTaken ? `There is already a file named ${path}.` : "";
}

export function addFile(path: string): void {
  batch(() => {
    setText(path, "");
    if (!project.value.sources.length) changeProject({ sources: [path] });
    openPath.value = path;
  });
}

export const renameFile = (path: string, newPath: string) => move(path, [newPath]);

export const deleteFile = (path: string) => move(path, []);

export function setLinked(path: string, isLinked: boolean): void {
  const others = project.value.sources.filter((each) => each !== path);
  changeProject({ sources: isLinked ? [...others, path] : others });
}

/** Put a new name, or none, in every place that names a file. */
function move(path: string, to: [string] | []): void {
  const moved = (name: string) => (name === path ? to : [name]);
  const movedIn = (files: Project["texts"]) =>
    Object.fromEntries(
      Object.entries(files).flatMap(([name, data]) => moved(name).map((each) => [each, data])),
    );
  const { texts, binaries, sources, target, assignment } = project.value;
  batch(() => {
    changeProject({
      texts: movedIn(texts),
      binaries: movedIn(binaries),
      sources: sources.flatMap(moved),
      target: moved(target)[0] ?? "",
      assignment: moved(assignment)[0] ?? "",
    });
    openPath.value = moved(openPath.value)[0] ?? firstPath(project.value);
  });
}
