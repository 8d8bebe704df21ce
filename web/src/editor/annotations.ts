// The colours of a file and the code beside its lines. Both move with edits until new ones come.

import { EditorState, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { Annotations } from "../../generated/protocol";
import { ask } from "../engine/client";
import { project } from "../project/current";
import { report } from "../shell/notices";
import { isSurveyed } from "./checking";
import { following } from "./following";

const annotate = StateEffect.define<Annotations>();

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
    return document.createTextNode(this.text);
  }
}

function decorationsOf(colours: Record<string, number[]>, doc: Text) {
  const ranges = Object.entries(colours).flatMap(([colour, ends]) => {
    const mark = Decoration.mark({ class: `is-${colour}`, inclusiveEnd: colour === "comment" });
    return ends.flatMap((from, index) => {
      const to = Math.min(ends[index + 1] ?? 0, doc.length);
      return index % 2 === 0 && from < to ? [mark.range(from, to)] : [];
    });
  });
  return Decoration.set(ranges, true);
}

const colours = StateField.define({
  create: () => Decoration.none,
  update(old, { changes, effects, newDoc }) {
    const fresh = effects.find((each) => each.is(annotate))?.value.colours;
    return fresh ? decorationsOf(fresh, newDoc) : old.map(changes);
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
    style: `--code-width: ${width && width + 1.5}ch`,
  })),
];

const commentMark = StateField.define({
  create: () => "",
  update: (old, { effects }) =>
    effects.find((each) => each.is(annotate))?.value.comment_mark ?? old,
});

export function annotations(path: string) {
  return [
    colours,
    commentMark,
    EditorState.languageData.of((state) => [{ commentTokens: { line: state.field(commentMark) } }]),
    following((view, isOpen) => {
      if (!isSurveyed()) return;
      const asked = project.value;
      ask("editing.annotations", path).then((answer) => {
        if (!answer || !isOpen() || asked !== project.value) return;
        view.dispatch({ effects: annotate.of(answer) });
      }, report);
    }),
  ];
}
