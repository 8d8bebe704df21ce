import { isStale, obstacle, sentence, start, status, testName } from "./run";
import { view } from "./view";

function message(): { text: string; tone: string } {
  const outcome = view.value?.outcome;
  if (obstacle.value?.isError) return { text: `Cannot run: ${obstacle.value.text}`, tone: "error" };
  if (status.value === "idle" || !outcome) {
    const advice = "Press Run or Step. Click left of a line's number to set a breakpoint.";
    return { text: obstacle.value ? sentence(obstacle.value.text) : advice, tone: "idle" };
  }
  if (isStale.value) {
    const text = "This run is of the code before your changes. Run or Step starts the new code.";
    return { text, tone: "stale" };
  }
  if (status.value === "running") return { text: "Running", tone: "running" };
  return { text: outcome.text, tone: outcome.is_fault ? "error" : status.value };
}

export function StatusBar() {
  const { text, tone } = message();
  return (
    <footer class={`status-bar ${tone}`}>
      <p role="status" aria-label="Run status">
        {testName.value !== null && <b>Test “{testName}”: </b>}
        {text}
      </p>
      {testName.value !== null && (
        <button type="button" onClick={() => start()}>
          Leave the test
        </button>
      )}
      <span class="run-time">{view.value?.time}</span>
    </footer>
  );
}
