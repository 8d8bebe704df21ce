import { move } from "./run";

export function Controls() {
  return (
    <section aria-label="Run controls">
      <button type="button" onClick={() => move("run")}>
        Run
      </button>
    </section>
  );
}
