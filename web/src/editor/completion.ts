import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { keymap } from "@codemirror/view";
import { ask } from "../engine/client";
import { report } from "../shell/notices";
import { whenSurveyed } from "./checking";

/** Nothing is chosen until an arrow key chooses it, so Enter and Tab keep their usual meanings. */
export function completion(path: string) {
  const source = async (context: CompletionContext) => {
    const { state, pos, explicit } = context;
    context.addEventListener("abort", () => {}, { onDocChange: true });
    await whenSurveyed();
    if (context.aborted || state.readOnly) return null;
    const before = state.sliceDoc(state.doc.lineAt(pos).from, pos);
    const found = await ask("editing.complete", path, before, explicit).catch(report);
    if (!found) return null;
    const options = found.choices.map(([label, type, detail]) => ({ label, type, detail }));
    return { from: pos - found.typed, options, filter: false };
  };
  return [
    autocompletion({
      override: [source],
      selectOnOpen: false,
      icons: false,
      optionClass: ({ type }) => `is-${type}`,
    }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}
