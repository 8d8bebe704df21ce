export function TestsPanel() {
  return <section aria-label="Tests" />;
}
