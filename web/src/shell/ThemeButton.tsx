import { effect, signal } from "@preact/signals";
import { readTheme, writeTheme } from "../project/storage";
import { Icon } from "./Icon";

const system = matchMedia("(prefers-color-scheme: dark)");

/** The page follows the system until the user chooses. */
export const isDark = signal((readTheme() ?? (system.matches && "dark")) === "dark");

system.onchange = () => {
  if (!readTheme()) isDark.value = system.matches;
};

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});

function toggle(): void {
  isDark.value = !isDark.value;
  writeTheme(isDark.value ? "dark" : "light");
}

export function ThemeButton() {
  return (
    <button
      type="button"
      class="quiet"
      aria-label="Dark theme"
      title="Dark theme"
      aria-pressed={isDark.value}
      onClick={toggle}
    >
      <Icon name="theme" />
    </button>
  );
}
