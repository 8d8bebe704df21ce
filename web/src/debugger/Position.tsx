// Where the run stands: the instructions around it, and the calls that led there.

import type { CodeRow, Position } from "../../generated/protocol";
import { reveal } from "../project/current";
import { pointAt, togglePoint } from "./points";
import { memoryAt } from "./view";

export function Disassembly({ rows }: { rows: CodeRow[] }) {
  return (
    <section aria-label="Disassembly">
      <div class="pane-head">
        <h2>Code with no source</h2>
      </div>
      <ul class="disassembly">
        {rows.map(({ key, address, label, text, is_next }) => {
          const spot = { kind: "address", where: key, line: 0 } as const;
          return (
            <li key={key} aria-current={is_next}>
              <button
                type="button"
                class="run-gutter"
                aria-label={`Breakpoint at ${address}`}
                aria-pressed={!!pointAt(spot)}
                onClick={() => togglePoint(spot)}
              >
                {pointAt(spot) && <span class="breakpoint" />}
                {is_next && <span class="arrow current" />}
              </button>
              <span class="address">{address}</span> {label && <b>{label}:</b>} {text}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

export function Calls({ calls, depth }: Position) {
  return (
    <section aria-label="Calls">
      <div class="pane-head">
        <h2>Calls</h2>
        {depth > 0 && <span class="hint">{depth.toLocaleString("en")} deep</span>}
      </div>
      <ol class="calls">
        {calls.map(({ routine, address, place }, level) => (
          <li key={level}>
            <button
              type="button"
              class="place"
              onClick={() => {
                if (place) reveal(place);
                else memoryAt.value = address;
              }}
            >
              <b>{routine}</b> {place ? `${place.path}:${place.line}` : address}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
