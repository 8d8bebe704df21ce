import { Icon } from "../shell/Icon";
import { Tabs } from "../shell/Tabs";
import { dialog } from "../shell/view";
import { fileName, openPath, project } from "./current";

export function FileTabs() {
  const { texts, target } = project.value;
  // The CPU table has a panel of its own, beside the program.
  const paths = Object.keys(texts).filter((path) => path !== target);
  // A bundled header that a definition or a step has led to is shown while it is open.
  const visitor = openPath.value && !paths.includes(openPath.value) ? [openPath.value] : [];
  return (
    <div class="tab-strip">
      <Tabs
        label="Files"
        names={[...paths, ...visitor]}
        chosen={openPath.value}
        choose={(path) => (openPath.value = path)}
        titleOf={(path) => (paths.includes(path) ? path : <i>{fileName(path)}</i>)}
      />
      <button
        type="button"
        class="quiet"
        aria-label="New file"
        title="New file"
        onClick={() => (dialog.value = "newFile")}
      >
        <Icon name="plus" />
      </button>
      <button type="button" class="quiet last" onClick={() => (dialog.value = "settings")}>
        <Icon name="settings" /> Files and settings
      </button>
    </div>
  );
}
