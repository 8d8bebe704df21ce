import { reveal } from "../project/current";
import { Icon } from "../shell/Icon";
import { addPoint, changePoints, type ListedPoint, points, removePoint } from "./points";

function Row({ point }: { point: ListedPoint }) {
  const { id, kind, where, line, condition, problem } = point;
  const name = kind === "line" ? `${where}:${line}` : where;
  const setCondition = (text: string) =>
    changePoints((each) => (each.id === id ? { condition: text.trim() } : {}));
  return (
    <li>
      <span class={kind === "watch" ? "watchpoint" : "breakpoint"} />
      {kind === "line" ? (
        <button type="button" class="place" onClick={() => reveal({ path: where, line })}>
          {name}
        </button>
      ) : (
        <span class="place">{kind === "watch" ? `when ${name} changes` : name}</span>
      )}
      {kind !== "watch" && (
        <input
          aria-label={`Condition for ${name}`}
          placeholder="only if…"
          spellcheck={false}
          defaultValue={condition}
          onChange={(event) => setCondition(event.currentTarget.value)}
        />
      )}
      <button
        type="button"
        class="quiet last"
        aria-label={`Remove ${name}`}
        onClick={() => removePoint(point)}
      >
        <Icon name="close" />
      </button>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
    </li>
  );
}

function watch({ key, currentTarget: box }: KeyboardEvent & { currentTarget: HTMLInputElement }) {
  if (key !== "Enter" || !box.value.trim()) return;
  addPoint({ kind: "watch", where: box.value.trim(), line: 0 });
  box.value = "";
}

export function PointList() {
  return (
    <section aria-label="Breakpoints and watchpoints">
      <div class="pane-head">
        <h2>Stop at</h2>
        <input
          aria-label="Watch a register or memory"
          placeholder="Watch a register or label"
          spellcheck={false}
          onKeyDown={watch}
        />
      </div>
      {!points.value.length && <p class="hint">For a breakpoint, press F9 on a line.</p>}
      <ul class="points">
        {points.value.map((point) => (
          <Row key={point.id} point={point} />
        ))}
      </ul>
    </section>
  );
}
