import type { SavedFile } from "../../generated/protocol";
import { bytesOf } from "../project/disk";
import { download } from "../shell/download";

export function save({ name, data }: SavedFile): void {
  download(name, bytesOf(data));
}
