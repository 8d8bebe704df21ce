import { computed, signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { ListingChoices } from "../../generated/protocol";
import { moves, status } from "../debugger/run";
import { useAnswer } from "../engine/answer";
import { ask } from "../engine/client";
import { project } from "../project/current";
import { Icon } from "../shell/Icon";
import { report } from "../shell/notices";
import { ListingFrame } from "./ListingFrame";
import { save } from "./saving";
import "./documents.css";

const choices = signal<ListingChoices>({
  bits: false,
  cycles: false,
  macros: false,
  files: false,
  counts: false,
});

/** It stands still during a run, which a listing at each slice would slow down. */
const countedMoves = computed(() =>
  choices.value.counts && status.value !== "running" ? moves.value : 0,
);

function Choice({
  name,
  label,
  about,
}: {
  name: keyof ListingChoices;
  label: string;
  about: string;
}) {
  const toggle = () => (choices.value = { ...choices.value, [name]: !choices.value[name] });
  return (
    <label title={about}>
      <input type="checkbox" checked={choices.value[name]} onChange={toggle} /> {label}
    </label>
  );
}

function SaveButton({ medium, label }: { medium: "html" | "text"; label: string }) {
  const saveIt = () =>
    ask("documents.listing_file", project.value, choices.value, medium).then(save, report);
  return (
    <button type="button" class="quiet" aria-label={`Download as ${label}`} onClick={saveIt}>
      <Icon name="download" /> {label}
    </button>
  );
}

export function ListingPanel() {
  const section = useRef<HTMLElement>(null);
  const frame = useRef<HTMLIFrameElement>(null);
  const { result: page, refusal } = useAnswer(() => {
    const [asked, chosen] = [project.value, choices.value];
    countedMoves.value;
    return () => ask("documents.listing", asked, chosen);
  }).value;
  const toggleSize = () =>
    document.fullscreenElement ? document.exitFullscreen() : section.current?.requestFullscreen();
  return (
    <section ref={section} class="listing" aria-label="Listing">
      {page && (
        <div class="pane-head tools">
          <Choice name="bits" label="Bits" about="Each instruction in binary, field by field" />
          {page.has_cycles && (
            <Choice name="cycles" label="Cycles" about="Each instruction's time" />
          )}
          <Choice name="macros" label="Macros" about="Every macro's expansion" />
          <Choice name="files" label="Includes" about="The files that the program includes" />
          <Choice name="counts" label="Heat" about="How often each line ran in the last run" />
          <div class="last">
            <SaveButton medium="html" label="HTML" />
            <SaveButton medium="text" label="Text" />
            <button
              type="button"
              class="quiet"
              aria-label="Print"
              title="Print"
              onClick={() => frame.current?.contentWindow?.print()}
            >
              <Icon name="print" />
            </button>
            {document.fullscreenEnabled && (
              <button
                type="button"
                class="quiet"
                aria-label="Full screen"
                title="Full screen"
                onClick={toggleSize}
              >
                <Icon name="enlarge" />
              </button>
            )}
          </div>
        </div>
      )}
      {refusal && <p class="refusal">{refusal}</p>}
      {!page && !refusal && <p class="empty">Making the listing…</p>}
      {page && choices.value.counts && !page.has_counts && (
        <p class="aside">Run the program, and then this shows how often each line ran.</p>
      )}
      {page && <ListingFrame html={page.html} frame={frame} />}
    </section>
  );
}
