// Bytes cross the bridge, and travel in links, as base 64.

import { strFromU8, strToU8 } from "fflate";

export const bytesOf = (base64: string) => strToU8(atob(base64), true);

export const inBase64 = (bytes: Uint8Array) => btoa(strFromU8(bytes, true));
