import type { MemoryRow, MemoryView } from "../../generated/protocol";
import { Icon } from "../shell/Icon";
import { Value, ValueGroup } from "./Value";
import { memoryAt } from "./view";

export function Rows({ label, rows }: { label: string; rows: MemoryRow[] }) {
  const widest = (texts: string[]) => `${Math.max(0, ...texts.map((text) => text.length))}ch`;
  const labels = {
    "--address": widest(rows.map((row) => row.address)),
    "--name": widest(rows.map((row) => row.label)),
  };
  return (
    <ValueGroup label={label}>
      {rows.map((row, down) => (
        <div key={row.address} class="memory-row" style={labels}>
          <span class="address">{row.address}</span>
          <b title={row.label}>{row.label}</b>
          <span style={{ "--digits": widest(rows.flatMap((each) => textsLike(row, each))) }}>
            {row.values.map((shown, across) => (
              <Value key={shown.key} shown={shown} isFirst={!down && !across} />
            ))}
          </span>
          <span class="note">{row.note}</span>
        </div>
      ))}
    </ValueGroup>
  );
}

/** Numbers of the same size line up in columns. */
const textsLike = (row: MemoryRow, other: MemoryRow) =>
  other.size === row.size ? other.values.map((each) => each.text) : [];

export function Memory({ rows, earlier, later, problem }: MemoryView) {
  const turnTo = (page: string | null, label: string, icon: "earlier" | "later") => (
    <button
      type="button"
      class={page === null ? "quiet futile" : "quiet"}
      aria-label={label}
      title={label}
      onClick={() => (memoryAt.value = page ?? memoryAt.value)}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <section aria-label="Memory">
      <div class="pane-head">
        <h2>Memory</h2>
        <input
          aria-label="Go to an address"
          aria-invalid={!!problem}
          placeholder="Go to a label or address"
          spellcheck={false}
          onKeyDown={({ key, currentTarget }) => {
            if (key === "Enter") memoryAt.value = currentTarget.value;
          }}
        />
        {turnTo(earlier, "Lower addresses", "earlier")}
        {turnTo(later, "Higher addresses", "later")}
      </div>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <Rows label="Cells" rows={rows} />
    </section>
  );
}
