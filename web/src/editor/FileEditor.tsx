// The editor of one file. Each file keeps its own undo history, cursor and scroll position.

import { history } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { search } from "@codemirror/search";
import { Annotation, EditorState, type Extension, type StateEffect } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
} from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { project, projectId, revealed, setText } from "../project/current";
import { editingKeys, TAB_STOP } from "./keys";
import "./editor.css";

interface Props {
  path: string;
  extensionsOf(path: string): Extension;
  fixedText?: string; // The text of a file that is not the project's, and cannot be changed.
}

const putAway = new Map<string, { state: EditorState; scrollTo: StateEffect<unknown> }>();
projectId.subscribe(() => putAway.clear());

const fromOutside = Annotation.define<true>();

let lastRevealed = revealed.peek();

function newState({ path, extensionsOf, fixedText }: Props): EditorState {
  return EditorState.create({
    doc: fixedText ?? project.peek().texts[path] ?? "",
    extensions: [
      extensionsOf(path),
      history(),
      search({ top: true }),
      drawSelection(),
      highlightSpecialChars(),
      highlightActiveLineGutter(),
      editingKeys,
      // The list of problems may open over the last lines, so the cursor keeps clear of them.
      EditorView.scrollMargins.of(() => ({ bottom: 70 })),
      indentUnit.of(" ".repeat(TAB_STOP)),
      EditorState.tabSize.of(TAB_STOP),
      EditorState.readOnly.of(fixedText !== undefined),
      EditorView.contentAttributes.of({ "aria-label": `Source of ${path}`, tabindex: "0" }),
      EditorView.updateListener.of(({ transactions, state }) => {
        const isEdit = transactions.some(
          (each) => each.docChanged && !each.annotation(fromOutside),
        );
        if (isEdit) setText(path, state.doc.toString());
      }),
    ],
  });
}

/** Only the part that differs is replaced, so that the cursor and breakpoints keep their places. */
function showText(view: EditorView, text: string): void {
  const [old, wanted] = [view.state.doc.toString(), text.replace(/\r\n?/g, "\n")];
  if (old === wanted) return;
  const shorter = Math.min(old.length, wanted.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === wanted[from]) from++;
  while (from + tail < shorter && old.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  const changes = { from, to: old.length - tail, insert: wanted.slice(from, wanted.length - tail) };
  view.dispatch({ changes, annotations: fromOutside.of(true) });
}

function showLine(view: EditorView, number: number, takesFocus: boolean): void {
  const { doc } = view.state;
  const { from } = doc.line(Math.min(Math.max(number, 1), doc.lines));
  const effects = EditorView.scrollIntoView(from, { y: "nearest", yMargin: 80 });
  view.dispatch(takesFocus ? { effects, selection: { anchor: from } } : { effects });
  if (takesFocus) view.focus();
}

function mount(parent: HTMLElement, props: Props): () => void {
  const { path } = props;
  const id = projectId.peek();
  const view = new EditorView({ parent, ...(putAway.get(path) ?? { state: newState(props) }) });
  const stops = [
    effect(() => {
      const text = project.value.texts[path];
      if (text !== undefined && projectId.value === id) untracked(() => showText(view, text));
    }),
    revealed.subscribe((place) => {
      if (place === lastRevealed || place?.path !== path) return;
      lastRevealed = place;
      showLine(view, place.line, place.takesFocus);
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    const isKept = projectId.peek() === id && Object.hasOwn(project.peek().texts, path);
    if (isKept) putAway.set(path, { state: view.state, scrollTo: view.scrollSnapshot() });
    else putAway.delete(path);
    view.destroy();
  };
}

export function FileEditor(props: Props) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => (parent.current ? mount(parent.current, props) : undefined),
    [props.path, props.fixedText, projectId.value],
  );
  return <div class="editor" ref={parent} />;
}
