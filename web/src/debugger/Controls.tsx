export function Controls() {
  return <section aria-label="Run controls" />;
}
