// Explaining the word under the pointer or the cursor, and going to its definition.

import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";
import { render } from "preact";
import type { ExplainedCode, Explanation } from "../../generated/protocol";
import { ask } from "../engine/client";
import { announce, report } from "../shell/notices";
import { whenSurveyed } from "./checking";
import { goTo } from "./places";
import "./hover.css";

function Code({ code, text, fields }: ExplainedCode) {
  return (
    <div class="code">
      <code>
        <span class="faint">{code}</span> {text}
      </code>
      <div class="bits">
        {fields.map(({ digits, role, name }, index) => (
          <code key={index} class={`is-${role}`} title={name}>
            {digits}
            <small>{name.split(":")[0]?.replace("operand ", "op ")}</small>
          </code>
        ))}
      </div>
    </div>
  );
}

function Card({ title, summary, code, lists }: Explanation) {
  return (
    <>
      <p>
        <code>
          <b>{title}</b>
        </code>{" "}
        {summary}
      </p>
      {code.map((row, index) => (
        <Code key={index} {...row} />
      ))}
      {lists.map(({ heading, rows }) => (
        <div key={heading} class={heading === "Forms" ? "list paired" : "list"}>
          <small>{heading}</small>
          {rows.map(([text, said], index) => (
            <div key={index}>
              <code>{text}</code> {said}
            </div>
          ))}
        </div>
      ))}
    </>
  );
}

async function tooltipAt(path: string, offset: number) {
  await whenSurveyed();
  const explanation = await ask("editing.explain", path, offset).catch(report);
  if (!explanation) return null;
  const dom = document.createElement("div");
  dom.className = "word-card";
  dom.role = "tooltip";
  render(<Card {...explanation} />, dom);
  const [pos, end] = explanation.span;
  return { pos, end, create: () => ({ dom }) };
}

async function goToDefinition(path: string, offset: number): Promise<void> {
  await whenSurveyed();
  const place = await ask("editing.definition", path, offset);
  if (place) goTo(place);
  else announce("The program does not define this word.");
}

export function hover(path: string) {
  const explain = (view: EditorView) => {
    const { head } = view.state.selection.main;
    activateHover(view, head, 1, { until: (each) => each.docChanged || Boolean(each.selection) });
    return true;
  };
  const close = (view: EditorView) => {
    const isOpen = hasHoverTooltips(view.state);
    if (isOpen) view.dispatch({ effects: closeHoverTooltips });
    return isOpen;
  };
  const jump = (offset: number) => {
    goToDefinition(path, offset).catch(report);
    return true;
  };
  return [
    hoverTooltip((_, offset) => tooltipAt(path, offset), { hideOnChange: true }),
    keymap.of([
      { key: "F1", run: explain },
      { key: "Escape", run: close },
      { key: "F12", run: ({ state }) => jump(state.selection.main.head) },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const isJump = event.button === 0 && (event.ctrlKey || event.metaKey);
        return isJump && jump(view.posAtCoords(event, false));
      },
    }),
  ];
}
