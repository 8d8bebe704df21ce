// The colours of a file and the code beside its lines. Both move with edits until new ones come.

import { EditorState, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { Annotations, Project } from "../../generated/protocol";
import { Abandoned, ask } from "../engine/client";
import { project } from "../project/current";
import { report } from "../shell/notices";
import { isSurveyed } from "./checking";
import { following } from "./following";

const annotate = StateEffect.define<Annotations & { from: number; to: number }>();

class Code extends GutterMarker {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: Code): boolean {
    return other.text === this.text;
  }

  override toDOM(): Node {
    const [address = "", ...cells] = this.text.split(/(?= )/);
    const code = document.createElement("b");
    code.append(...cells);
    const line = document.createElement("span");
    line.append(address, code);
    return line;
  }
}

function marksOf(colours: Record<string, number[]>, doc: Text) {
  return Object.entries(colours).flatMap(([colour, ends]) => {
    const mark = Decoration.mark({ class: `is-${colour}`, inclusiveEnd: colour === "comment" });
    return ends.flatMap((from, index) => {
      const to = Math.min(ends[index + 1] ?? 0, doc.length);
      return index % 2 === 0 && from < to ? [mark.range(from, to)] : [];
    });
  });
}

const colours = StateField.define({
  create: () => Decoration.none,
  update(old, { changes, effects, newDoc }) {
    const fresh = effects.find((each) => each.is(annotate))?.value;
    if (!fresh) return old.map(changes);
    const add = marksOf(fresh.colours, newDoc);
    return old.update({
      add,
      sort: true,
      filter: () => false,
      filterFrom: fresh.from,
      filterTo: fresh.to,
    });
  },
  provide: (field) => EditorView.decorations.from(field),
});

interface Margin {
  codes: Array<[position: number, code: Code]>; // Each is at the start of its line.
  width: number; // In characters.
  isStale: boolean;
}

const margin = StateField.define<Margin>({
  create: () => ({ codes: [], width: 0, isStale: false }),
  update(old, { changes, effects, startState, newDoc, docChanged }) {
    const fresh = effects.find((each) => each.is(annotate))?.value;
    if (fresh && !fresh.margin) return { ...old, width: fresh.margin_width, isStale: true };
    if (fresh?.margin) {
      const lines = fresh.margin.filter(([line]) => line <= newDoc.lines);
      return {
        codes: lines.map(([line, text]) => [newDoc.line(line).from, new Code(text)]),
        width: fresh.margin_width,
        isStale: false,
      };
    }
    if (!docChanged) return old;
    // A line keeps its code for as long as any of its text is left.
    const moved = new Map<number, Code>();
    for (const [position, code] of old.codes) {
      const from = changes.mapPos(position, 1);
      const isLeft = from < changes.mapPos(startState.doc.lineAt(position).to, -1);
      if (isLeft) moved.set(newDoc.lineAt(from).from, code);
    }
    return { ...old, codes: [...moved] };
  },
});

const markers = new WeakMap<Margin["codes"], RangeSet<Code>>();

export const codeGutter = [
  margin,
  gutter({
    class: "cm-code",
    markers({ state }) {
      const { codes } = state.field(margin);
      const set = markers.get(codes) ?? RangeSet.of(codes.map(([at, code]) => code.range(at)));
      markers.set(codes, set);
      return set;
    },
  }),
  EditorView.editorAttributes.from(margin, ({ width, isStale }) => ({
    class: isStale ? "has-stale-code" : "",
    style: `--code-width: ${width && width + 2}ch`,
  })),
];

const commentMark = StateField.define({
  create: () => "",
  update: (old, { effects }) =>
    effects.find((each) => each.is(annotate))?.value.comment_mark ?? old,
});

/** Ask about the whole file at first. After that, only the lines in view need fresh colours. */
function asking(path: string) {
  const nudges = signal(0); // Goes up when there may be more to ask for.
  let isColoured = false;
  let known = { project: null as Project | null, from: 0, to: 0 };
  let isWaiting = false;
  const refresh = async (view: EditorView, isOpen: () => boolean) => {
    const { doc } = view.state;
    const { from, to } = isColoured ? view.viewport : { from: 0, to: doc.length };
    const asked = project.peek();
    if (isWaiting || (known.project === asked && known.from <= from && to <= known.to)) return;
    isWaiting = true;
    try {
      const lines = [doc.lineAt(from).number, doc.lineAt(to).number] as const;
      const answer = await ask("editing.annotations", path, ...lines);
      if (!isOpen() || asked !== project.peek() || doc !== view.state.doc) return;
      known = { project: asked, from, to };
      isColoured ||= Boolean(answer);
      if (answer) view.dispatch({ effects: annotate.of({ ...answer, from, to }) });
    } catch (error) {
      if (!(error instanceof Abandoned)) known = { project: asked, from, to };
      report(error);
    } finally {
      isWaiting = false;
      nudges.value++;
    }
  };
  return [
    EditorView.updateListener.of(({ viewportMoved }) => viewportMoved && nudges.value++),
    following((view, isOpen) => {
      nudges.value;
      // The editor may still be in the making, or about to take a change from outside.
      if (isSurveyed()) queueMicrotask(() => isOpen() && refresh(view, isOpen));
    }),
  ];
}

export function annotations(path: string) {
  return [
    colours,
    commentMark,
    EditorState.languageData.of((state) => [{ commentTokens: { line: state.field(commentMark) } }]),
    asking(path),
  ];
}
