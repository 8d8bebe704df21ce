// Errors and warnings, underlined in the text.

import {
  type Diagnostic,
  nextDiagnostic,
  previousDiagnostic,
  setDiagnostics,
} from "@codemirror/lint";
import { keymap } from "@codemirror/view";
import { render } from "preact";
import type { Problem } from "../../generated/protocol";
import { project } from "../project/current";
import { latestCheck } from "./checking";
import { following } from "./following";
import { Notes } from "./Problems";

function diagnosticOf(problem: Problem, length: number): Diagnostic {
  const { severity, message, span } = problem;
  const renderMessage = () => {
    const box = document.createElement("div");
    render([message, <Notes key="notes" problem={problem} />], box);
    return box;
  };
  const [from, to] = [Math.min(span[0], length), Math.min(span[1], length)];
  return { from, to, severity, message, renderMessage };
}

export function underlines(path: string) {
  return [
    following((view, isOpen) => {
      const check = latestCheck.value;
      if (!check) return;
      // An editor takes no change while it is being made or updated.
      queueMicrotask(() => {
        if (!isOpen() || check.project.texts[path] !== project.value.texts[path]) return;
        const own = check.problems.filter(({ place }) => place?.path === path);
        const diagnostics = own.map((each) => diagnosticOf(each, view.state.doc.length));
        view.dispatch(setDiagnostics(view.state, view.state.doc.length ? diagnostics : []));
      });
    }),
    keymap.of([{ key: "F8", run: nextDiagnostic, shift: previousDiagnostic }]),
  ];
}
