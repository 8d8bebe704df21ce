import { signal, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useAnswer } from "../engine/answer";
import { ask, Refusal } from "../engine/client";
import { project } from "../project/current";
import { Icon } from "../shell/Icon";
import { announce, report } from "../shell/notices";
import { save } from "./saving";
import "./documents.css";

// These outlive the form, since the same download is made again after each edit.
const formatName = signal("");
const sectionName = signal("");
const wordSize = signal("");

function CodeForm({ close }: { close(): void }) {
  const fault = useSignal("");
  const { result: choices, refusal } = useAnswer(() => {
    const asked = project.value;
    return () => ask("documents.code_choices", asked);
  }).value;
  const format =
    choices?.formats.find(({ name }) => name === formatName.value) ?? choices?.formats[0];
  if (!choices || !format)
    return <p class={refusal ? "refusal" : "empty"}>{refusal ?? "Loading…"}</p>;
  const sections = format.takes_section ? choices.sections : [];
  const section = sections.includes(sectionName.value) ? sectionName.value : "";
  const submit = async (event: Event) => {
    event.preventDefault();
    const size = format.takes_word_size && wordSize.value ? Number(wordSize.value) : null;
    try {
      const file = await ask("documents.code", project.value, format.name, section, size);
      save(file);
      close();
      announce(`Downloaded ${file.name}.`);
    } catch (error) {
      if (error instanceof Refusal) fault.value = error.message;
      else report(error);
    }
  };
  return (
    <form onSubmit={submit} onInput={() => (fault.value = "")}>
      <div class="fields">
        <label>
          Format
          <select
            value={format.name}
            onChange={(event) => (formatName.value = event.currentTarget.value)}
          >
            {choices.formats.map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        </label>
        {sections.length > 0 && (
          <label>
            Section
            <select
              value={section}
              onChange={(event) => (sectionName.value = event.currentTarget.value)}
            >
              <option value="">the whole program</option>
              {sections.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        )}
        {format.takes_word_size && (
          <label>
            Word size in bits
            <input
              type="number"
              min={choices.cell_bits}
              step={choices.cell_bits}
              placeholder={String(choices.cell_bits)}
              value={wordSize.value}
              onInput={(event) => (wordSize.value = event.currentTarget.value)}
            />
          </label>
        )}
      </div>
      {fault.value && (
        <p class="refusal" role="alert">
          {fault}
        </p>
      )}
      <button type="submit" class="primary">
        Download
      </button>
    </form>
  );
}

export function DownloadCode() {
  const menu = useRef<HTMLElement>(null);
  const isOpen = useSignal(false);
  return (
    <>
      <button type="button" class="quiet" aria-label="Download code" popovertarget="code-menu">
        <Icon name="download" /> Code
      </button>
      <section
        ref={menu}
        id="code-menu"
        popover="auto"
        aria-label="Download code"
        onToggle={(event) => (isOpen.value = event.newState === "open")}
      >
        {isOpen.value && <CodeForm close={() => menu.current?.hidePopover()} />}
      </section>
    </>
  );
}
