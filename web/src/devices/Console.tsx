export function Console() {
  return <section aria-label="Console" />;
}
