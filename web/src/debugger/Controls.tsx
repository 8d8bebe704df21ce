import { useEffect } from "preact/hooks";
import { Icon } from "../shell/Icon";
import { dialog } from "../shell/view";
import { isActive, move, pause, restart } from "./run";
import { view } from "./view";
import "./debugger.css";

const runOrPause = () => (isActive.value ? pause() : move("run"));

const RUN_KEYS = "F5";

const CONTROLS = [
  {
    label: "Step",
    icon: "step",
    keys: "F7",
    hint: "Run one instruction",
    act: () => move("step"),
  },
  {
    label: "Step over",
    icon: "over",
    keys: "F10",
    hint: "Run one line, with all that it calls",
    act: () => move("over"),
  },
  {
    label: "Step out",
    icon: "out",
    keys: "Shift+F11",
    hint: "Run until this subroutine returns",
    act: () => move("out"),
  },
  {
    label: "Step back",
    icon: "back",
    keys: "Shift+F7",
    hint: "Undo one instruction",
    act: () => move("back"),
  },
  {
    label: "Run back",
    icon: "reverse",
    keys: "Shift+F9",
    hint: "Go back to the last breakpoint or watched change",
    act: () => move("reverse"),
  },
  { label: "Restart", icon: "restart", keys: "Shift+F5", hint: "Go to the start", act: restart },
] as const;

function obeyKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.altKey || event.metaKey || dialog.value) return;
  const pressed = `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const act = pressed === RUN_KEYS ? runOrPause : CONTROLS.find((c) => c.keys === pressed)?.act;
  if (!act) return;
  event.preventDefault();
  if (!event.repeat || act !== runOrPause) act();
}

export function Controls() {
  useEffect(() => {
    addEventListener("keydown", obeyKey);
    return () => removeEventListener("keydown", obeyKey);
  }, []);
  // These stay enabled, so that they keep the focus and can say why they do nothing.
  const back = !view.value?.steps;
  const isFutile = { out: !view.value?.position.depth, back, reverse: back };
  return (
    <section class="run-controls" aria-label="Run controls">
      <button
        type="button"
        class="primary"
        title={`Run or pause (${RUN_KEYS})`}
        aria-keyshortcuts={RUN_KEYS}
        onClick={runOrPause}
      >
        <Icon name={isActive.value ? "pause" : "run"} /> {isActive.value ? "Pause" : "Run"}
      </button>
      {CONTROLS.map(({ label, icon, keys, hint, act }) => (
        <button
          key={label}
          type="button"
          class={Reflect.get(isFutile, icon) ? "quiet futile" : "quiet"}
          title={`${hint} (${keys})`}
          aria-keyshortcuts={keys}
          onClick={act}
        >
          <Icon name={icon} /> {label}
        </button>
      ))}
    </section>
  );
}
