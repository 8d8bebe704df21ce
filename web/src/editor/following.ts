import { type EditorView, ViewPlugin } from "@codemirror/view";
import { effect } from "@preact/signals";

/** Run a function while an editor is open, and again whenever a signal that it reads changes. */
export function following(follow: (view: EditorView, isOpen: () => boolean) => void) {
  return ViewPlugin.define((view) => {
    let isOpen = true;
    const stop = effect(() => follow(view, () => isOpen));
    return {
      destroy() {
        isOpen = false;
        stop();
      },
    };
  });
}
