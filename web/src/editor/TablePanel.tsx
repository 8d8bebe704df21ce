export function TablePanel() {
  return <section aria-label="CPU table" />;
}
