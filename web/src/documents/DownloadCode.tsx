export function DownloadCode() {
  return <section aria-label="Download code" />;
}
