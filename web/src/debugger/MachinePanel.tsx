export function MachinePanel() {
  return <section aria-label="Machine" />;
}
