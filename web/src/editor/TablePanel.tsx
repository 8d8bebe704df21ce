import { EditorView, lineNumbers } from "@codemirror/view";
import { project, projectId } from "../project/current";
import { panel } from "../shell/view";
import { annotations } from "./annotations";
import { FileEditor } from "./FileEditor";
import { underlines } from "./underlines";

// A project with a CPU of its own opens with the table in view.
projectId.subscribe(() => {
  const { texts, target } = project.peek();
  if (Object.hasOwn(texts, target)) panel.value = "table";
});

const extensionsOf = (path: string) => [
  lineNumbers(),
  annotations(path),
  underlines(path),
  EditorView.lineWrapping,
];

export function TablePanel() {
  const path = project.value.target;
  return (
    <section class="column cpu-table" aria-label="CPU table">
      <p class="editor-note">
        <b>{path}</b> defines the CPU. The program is assembled again as you type here.
      </p>
      <FileEditor path={path} extensionsOf={extensionsOf} />
    </section>
  );
}
