import type { Phrase, TestRow } from "../../generated/protocol";
import { start } from "../debugger/run";
import { reveal } from "../project/current";
import { Icon } from "../shell/Icon";
import { panel } from "../shell/view";

const LOOKS = {
  waiting: { icon: "ring", word: "" },
  running: { icon: "arc", word: "running" },
  stopped: { icon: "ring", word: "stopped" },
  passed: { icon: "tick", word: "passed" },
  failed: { icon: "close", word: "failed" },
  "not run": { icon: "ring", word: "not run" },
} as const;

export function PlaceLink({ phrase }: { phrase: Phrase }) {
  return (
    <button type="button" class="place" onClick={() => reveal(phrase)}>
      {phrase.text}
    </button>
  );
}

/** Feedback is laid out in columns, so it keeps its spaces. */
export function Message({ phrases }: { phrases: Phrase[] }) {
  return <pre>{phrases.map((each) => (each.line ? <PlaceLink phrase={each} /> : each.text))}</pre>;
}

function debug(name: string): void {
  start(name);
  panel.value = "machine";
}

export function TestItem({ test, isTesting }: { test: TestRow; isTesting: boolean }) {
  const state = test.state === "running" && !isTesting ? "stopped" : test.state;
  const { icon, word } = LOOKS[state];
  const hasFailed = state === "failed" || state === "stopped";
  return (
    <li data-state={state}>
      <div class="verdict">
        <Icon name={icon} />
        <span class="name">
          {test.name} {test.is_hidden && <small>hidden</small>}
        </span>
        {hasFailed && test.can_debug && (
          <button
            type="button"
            aria-label={`Debug ${test.name}`}
            title="Step through the program as this test runs it"
            disabled={isTesting}
            onClick={() => debug(test.name)}
          >
            Debug
          </button>
        )}
        <span class="word">{word}</span>
        <span class="marks">{test.marks}</span>
      </div>
      {test.feedback.length > 0 && <Message phrases={test.feedback} />}
      {test.hint && (
        <p class="hint">
          <b>Hint</b> {test.hint}
        </p>
      )}
    </li>
  );
}
