import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

// The frame needs an address of its own. With `srcdoc`, a link to a line would load the workbench.
const BLANK = URL.createObjectURL(
  new Blob(['<!doctype html><html lang="en"><title>Listing</title>'], { type: "text/html" }),
);

/** Changing a page's contents, unlike loading another, keeps its place and does not flicker. */
function fill(page: Document, html: string): void {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const { scrollLeft, scrollTop } = page.documentElement;
  const styles = fresh.querySelectorAll("title, style");
  page.head.replaceChildren(...styles);
  page.body.replaceChildren(...fresh.body.children);
  page.documentElement.scrollTo(scrollLeft, scrollTop);
}

/** smalpy escapes all the user's text in a listing, and the sandbox allows no scripts besides. */
export function ListingFrame({
  html,
  frame,
}: {
  html: string;
  frame: RefObject<HTMLIFrameElement | null>;
}) {
  const loads = useSignal(0);
  useLayoutEffect(() => {
    const page = frame.current?.contentDocument;
    if (page && loads.value) fill(page, html);
  }, [html, loads.value]);
  return (
    <iframe
      ref={frame}
      title="Listing"
      sandbox="allow-same-origin allow-modals"
      src={BLANK}
      onLoad={() => loads.value++}
    />
  );
}
