import type { Outcome } from "../../generated/protocol";
import { Memory, Rows } from "./Memory";
import { PointList } from "./PointList";
import { Calls, Disassembly } from "./Position";
import { Registers } from "./Registers";
import { obstacle, sentence, status } from "./run";
import { editProblem } from "./Value";
import { type Radix, radix, view } from "./view";

const RADIXES: Record<Radix, string> = {
  hex: "Hex",
  signed: "Signed",
  unsigned: "Unsigned",
  characters: "Characters",
};

function Explanation({ text, is_fault, details, warnings }: Outcome) {
  return (
    <>
      {is_fault && (
        <div class="explanation error">
          <b>{text}</b>
          {details.length > 0 && <p>The last instructions were:</p>}
          <pre>{details.join("\n")}</pre>
        </div>
      )}
      {warnings.length > 0 && <div class="explanation">{warnings.join("\n")}</div>}
    </>
  );
}

export function MachinePanel() {
  if (!view.value) {
    const why = obstacle.value?.text ?? "the registers appear once the program has no errors";
    return (
      <section class="machine" aria-label="Machine">
        <p class="empty">{sentence(why)}</p>
      </section>
    );
  }
  const { outcome, position, registers, memory, stack } = view.value;
  const isRunning = status.value === "running";
  return (
    <section class="machine" aria-label="Machine">
      <Explanation {...outcome} />
      <div class="pane-head">
        <h2>Registers</h2>
        {position.next && !isRunning && (
          <span class="next">
            Next: <code>{position.next}</code>
          </span>
        )}
        <select
          aria-label="Show values as"
          value={radix.value}
          onChange={(event) => (radix.value = event.currentTarget.value as Radix)}
        >
          {Object.entries(RADIXES).map(([name, title]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </div>
      <Registers {...registers} />
      {position.code.length > 0 && !isRunning && <Disassembly rows={position.code} />}
      <Memory {...memory} />
      <div class="side-by-side">
        {stack.length > 0 && (
          <section aria-label="Stack">
            <div class="pane-head">
              <h2>Stack</h2>
            </div>
            <Rows label="Cells of the stack" rows={stack} />
          </section>
        )}
        <div>
          <Calls {...position} />
          <PointList />
        </div>
      </div>
      {editProblem.value && (
        <p class="explanation error edit-problem" role="alert">
          {editProblem}
        </p>
      )}
    </section>
  );
}
