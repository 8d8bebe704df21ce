export function SourcePane() {
  return <section aria-label="Source" />;
}
