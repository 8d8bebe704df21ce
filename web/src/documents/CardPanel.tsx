export function CardPanel() {
  return <section aria-label="Reference card" />;
}
