export function Display() {
  return <section aria-label="Display" />;
}
