// A whole project in the fragment of a link, which a browser never sends to the host.

import { strFromU8, strToU8, unzlibSync, zlibSync } from "fflate";
import { bytesOf, inBase64 } from "../engine/base64";
import { parse, serialize, Unreadable, type Work } from "./format";

const PREFIX = "#project=";
const MOST_BYTES = 1 << 20;

/** Mail and chat programs cut longer links. */
const LONGEST_FRAGMENT = 30_000;

export function fragmentOf(work: Work): string {
  const packed = zlibSync(strToU8(serialize(work)), { level: 9 });
  return PREFIX + encodeURIComponent(inBase64(packed));
}

export const fitsInLink = (work: Work) =>
  strToU8(serialize(work)).length <= MOST_BYTES && fragmentOf(work).length <= LONGEST_FRAGMENT;

export function workIn(fragment: string): Work | null {
  if (!fragment.startsWith(PREFIX)) return null;
  let json: string;
  try {
    const packed = bytesOf(decodeURIComponent(fragment.slice(PREFIX.length)));
    // The buffer's size is the limit, so a short link cannot fill the memory.
    json = strFromU8(unzlibSync(packed, { out: new Uint8Array(MOST_BYTES) }));
  } catch {
    throw new Unreadable("it is damaged or cut short");
  }
  return parse(json);
}
