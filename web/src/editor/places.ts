import type { FileLine } from "../../generated/protocol";
import { fileName, project, reveal, revealed } from "../project/current";
import { panel } from "../shell/view";

/** Put the cursor on a line. The CPU table opens in its own panel. */
export function goTo(place: FileLine): void {
  if (place.path !== project.value.target) {
    reveal(place);
    return;
  }
  panel.value = "table";
  revealed.value = { ...place, takesFocus: true };
}

export const nameOf = ({ path, line }: FileLine) => `${fileName(path)}:${line}`;
