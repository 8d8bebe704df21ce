import { useEffect } from "preact/hooks";
import { downloaded, engineState, restartEngine } from "../engine/client";
import { downloadProject } from "../project/disk";
import { isSaved } from "../project/keeping";
import { Icon } from "./Icon";
import { notice, report } from "./notices";

const SHOWN_FOR = 6000; // Milliseconds. An error stays until it is dismissed.

const dismiss = () => (notice.value = null);

export function Banners() {
  const shown = notice.value;
  useEffect(() => {
    const timer = shown && !shown.isError ? setTimeout(dismiss, SHOWN_FOR) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <aside class="banners" aria-label="Notices" aria-live="polite">
      {engineState.value === "loading" && (
        <p>
          <progress aria-label="Loading" value={0.9 * downloaded.value} />
          {downloaded.value < 1 ? "Fetching" : "Starting"} the assembler. You can type meanwhile.
        </p>
      )}
      {engineState.value === "failed" && (
        <p class="error">
          The assembler did not load. Check your connection.
          <button type="button" onClick={restartEngine}>
            Try again
          </button>
        </p>
      )}
      {!isSaved.value && (
        <p class="error">
          Not saved: this browser's storage is full or turned off.
          <button type="button" onClick={() => downloadProject().catch(report)}>
            Download the project
          </button>
        </p>
      )}
      {shown && (
        <p class={shown.isError ? "error" : ""}>
          <span>{shown.text}</span>
          <button type="button" class="quiet" aria-label="Dismiss" onClick={dismiss}>
            <Icon name="close" />
          </button>
        </p>
      )}
    </aside>
  );
}
