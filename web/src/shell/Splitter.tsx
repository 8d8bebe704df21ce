import type { Signal } from "@preact/signals";

const MOVES: Record<string, number> = { ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3 };
const LEAST = 15;

interface Props {
  label: string;
  isVertical: boolean;
  percent: Signal<number>; // How far it lies across its parent.
}

export function Splitter({ label, isVertical, percent }: Props) {
  const moveTo = (value: number) => {
    percent.value = Math.round(Math.min(Math.max(value, LEAST), 100 - LEAST) * 10) / 10;
  };
  const drag = (event: PointerEvent) => {
    const bar = event.currentTarget as HTMLElement;
    const box = bar.parentElement?.getBoundingClientRect();
    if (!box || !bar.hasPointerCapture(event.pointerId)) return;
    const share = isVertical ? (event.x - box.x) / box.width : (event.y - box.y) / box.height;
    moveTo(100 * share);
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation={isVertical ? "vertical" : "horizontal"}
      aria-valuenow={percent.value}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={(event) => moveTo(percent.value + (MOVES[event.key] ?? 0))}
    />
  );
}
