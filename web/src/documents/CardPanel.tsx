import { useSignal } from "@preact/signals";
import type { ReferenceTable } from "../../generated/protocol";
import { useAnswer } from "../engine/answer";
import { ask } from "../engine/client";
import { project } from "../project/current";
import { Icon } from "../shell/Icon";
import "./documents.css";

/** Keep the entries that hold every word of the filter. For "add", ADD goes before "address". */
function filtered(table: ReferenceTable, filter: string): ReferenceTable {
  const words = filter.toLowerCase().split(/\s+/);
  const textOf = (rows: string[][]) => rows.flat().join(" ").toLowerCase();
  const exactness = (rows: string[][]) =>
    words.filter((word) => word && textOf(rows).split(" ").includes(word)).length;
  const entries = table.entries
    .filter((rows) => words.every((word) => textOf(rows).includes(word)))
    .sort((a, b) => exactness(b) - exactness(a));
  return { ...table, entries };
}

function Table({ name, headers, entries, code_columns }: ReferenceTable) {
  return (
    <table>
      <caption>{name}</caption>
      <thead>
        <tr>
          {headers.map((header) => (
            <th scope="col">{header}</th>
          ))}
        </tr>
      </thead>
      {entries.map((rows) => (
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((text, column) => (
                <td>{column < code_columns ? <code>{text}</code> : text}</td>
              ))}
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}

export function CardPanel() {
  const filter = useSignal("");
  const { result: card, refusal } = useAnswer(() => {
    const asked = project.value;
    return () => ask("documents.card", asked);
  }).value;
  const tables = card?.tables
    .map((table) => filtered(table, filter.value))
    .filter((table) => table.entries.length);
  return (
    <section class="reference" aria-label="Reference card">
      <div class="pane-head tools">
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter by name or by any word"
          onInput={(event) => (filter.value = event.currentTarget.value)}
        />
        <button type="button" class="quiet last" disabled={!card} onClick={() => print()}>
          <Icon name="print" /> Print
        </button>
      </div>
      {refusal && <p class="refusal">{refusal}</p>}
      {!card && !refusal && <p class="empty">Reading the CPU's table…</p>}
      {card && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it.
        <article class="sheet" tabIndex={0} aria-label={card.title}>
          <h2>{card.title}</h2>
          <p>{card.facts}</p>
          {tables?.map((table) => (
            <Table key={table.name} {...table} />
          ))}
          {!tables?.length && <p role="status">Nothing on the card matches “{filter}”.</p>}
        </article>
      )}
    </section>
  );
}
