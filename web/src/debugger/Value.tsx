import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ShownValue } from "../../generated/protocol";
import { Refusal } from "../engine/client";
import { report } from "../shell/notices";
import { edit } from "./run";
import { radix } from "./view";

/** What is wrong with the value that is being typed. */
export const editProblem = signal("");

function ValueBox({ shown, close }: { shown: ShownValue; close(keepsFocus: boolean): void }) {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (box.current) box.current.value = shown.text;
    box.current?.focus();
    box.current?.select();
    return () => (editProblem.value = "");
  }, []);
  const refuse = (error: unknown) => {
    if (error instanceof Refusal) editProblem.value = `${shown.name}: ${error.message}`;
    else report(error);
  };
  const obey = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === "Escape") close(true);
    if (event.key !== "Enter") return;
    edit(shown.key, box.current?.value ?? "", radix.value).then(() => close(true), refuse);
  };
  return (
    <input
      ref={box}
      aria-label={`New value of ${shown.name}`}
      aria-invalid={!!editProblem.value}
      spellcheck={false}
      onKeyDown={(event) => /^F\d/.test(event.key) || obey(event)}
      onBlur={() => close(false)}
    />
  );
}

/** A register or a number in memory. Pressing it lets the user type another value. */
export function Value({ shown, isFirst }: { shown: ShownValue; isFirst: boolean }) {
  const [isEdited, setEdited] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = (keepsFocus: boolean) => {
    if (keepsFocus) button.current?.focus();
    setEdited(false);
  };
  return (
    <span class="value">
      <button
        ref={button}
        type="button"
        class={shown.is_changed ? "changed" : ""}
        tabIndex={isFirst ? 0 : -1}
        title={`${shown.name} = ${shown.hint}`}
        aria-label={`${shown.name} = ${shown.text}${shown.is_changed ? ", changed" : ""}`}
        onClick={() => setEdited(true)}
      >
        {shown.text}
      </button>
      {isEdited && <ValueBox shown={shown} close={close} />}
    </span>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
  const from = event.target as HTMLButtonElement;
  const [index, here] = [buttons.indexOf(from), from.getBoundingClientRect()];
  const nearest = (direction: number) => {
    const distance = (button: HTMLElement) => {
      const { top, right } = button.getBoundingClientRect();
      const down = (top - here.top) * direction;
      return down > 1 ? 100 * down + Math.abs(right - here.right) : Infinity;
    };
    return buttons.reduce((best, each) => (distance(each) < distance(best) ? each : best), from);
  };
  if (!event.key.startsWith("Arrow")) return;
  event.preventDefault();
  if (event.key === "ArrowLeft") buttons[index - 1]?.focus();
  else if (event.key === "ArrowRight") buttons[index + 1]?.focus();
  else nearest(event.key === "ArrowUp" ? -1 : 1).focus();
}

/** Some values that are one stop of the Tab key. The arrows move among them. */
export function ValueGroup({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <fieldset class="values" aria-label={label} onKeyDown={moveFocus}>
      {children}
    </fieldset>
  );
}
