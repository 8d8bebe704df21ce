// The keys for editing. Assembly is set in columns, so Tab goes to the next stop.

import {
  defaultKeymap,
  historyKeymap,
  indentLess,
  indentMore,
  insertNewlineKeepIndent,
} from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { countColumn, EditorSelection, type StateCommand } from "@codemirror/state";
import { keymap } from "@codemirror/view";

export const TAB_STOP = 8;

/** Tab types blanks, unless the file is already set out with tabs. It indents selected lines. */
const toNextStop: StateCommand = ({ state, dispatch }) => {
  if (state.readOnly) return false;
  if (state.selection.ranges.some((range) => !range.empty)) return indentMore({ state, dispatch });
  const hasTabs = state.doc.toString().includes("\t");
  const typed = state.changeByRange(({ head }) => {
    const column = countColumn(state.sliceDoc(state.doc.lineAt(head).from, head), TAB_STOP);
    const insert = hasTabs ? "\t" : " ".repeat(TAB_STOP - (column % TAB_STOP));
    return { changes: { from: head, insert }, range: EditorSelection.cursor(head + insert.length) };
  });
  dispatch(state.update(typed, { scrollIntoView: true, userEvent: "input" }));
  return true;
};

export const editingKeys = keymap.of([
  { key: "Tab", run: toNextStop, shift: indentLess },
  { key: "Enter", run: insertNewlineKeepIndent, shift: insertNewlineKeepIndent },
  ...defaultKeymap,
  ...historyKeymap,
  ...searchKeymap,
]);
