// A whole project in the fragment of a link, which a browser never sends to the host.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { Project } from "../../generated/protocol";

const PREFIX = "#project-1=";

export function fragmentOf(project: Project): string {
  const packed = deflateSync(strToU8(JSON.stringify(project)));
  return PREFIX + encodeURIComponent(btoa(strFromU8(packed, true)));
}

export function projectIn(fragment: string): Project | null {
  if (!fragment.startsWith(PREFIX)) return null;
  const packed = strToU8(atob(decodeURIComponent(fragment.slice(PREFIX.length))), true);
  return JSON.parse(strFromU8(inflateSync(packed)));
}
