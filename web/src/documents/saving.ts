import type { SavedFile } from "../../generated/protocol";
import { bytesOf } from "../engine/base64";
import { download } from "../shell/download";

export function save({ name, data }: SavedFile): void {
  download(name, bytesOf(data));
}
