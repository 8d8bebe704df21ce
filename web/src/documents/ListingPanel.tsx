export function ListingPanel() {
  return <section aria-label="Listing" />;
}
