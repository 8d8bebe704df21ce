import type { ComponentChildren } from "preact";

interface Props<Name> {
  label: string;
  names: Name[];
  chosen: Name;
  choose(name: Name): void;
  titleOf(name: Name): ComponentChildren;
}

const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** A row of tabs is one stop of the Tab key, and the arrows move within it. */
export function Tabs<Name extends string>({ label, names, chosen, choose, titleOf }: Props<Name>) {
  const move = (event: KeyboardEvent, from: number) => {
    const by = MOVES[event.key];
    const tabs = (event.currentTarget as HTMLElement).parentElement?.querySelectorAll("button");
    const tab = by && tabs?.[(from + by + names.length) % names.length];
    if (!tab) return;
    tab.focus();
    tab.click();
  };
  return (
    <div role="tablist" aria-label={label}>
      {names.map((name, index) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === chosen}
          tabIndex={index === Math.max(names.indexOf(chosen), 0) ? 0 : -1}
          onClick={() => choose(name)}
          onKeyDown={(event) => move(event, index)}
        >
          {titleOf(name)}
        </button>
      ))}
    </div>
  );
}
