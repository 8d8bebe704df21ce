export function Problems() {
  return <section aria-label="Problems" />;
}
