import { useSignal } from "@preact/signals";
import { closeDialog, Dialog } from "../shell/Dialog";
import { Icon } from "../shell/Icon";
import { EMPTY_PROJECT, project } from "./current";
import { openFromDisk } from "./disk";
import { EXAMPLES, workOf } from "./examples";
import { FileButton } from "./FileButton";
import { deleteKept, isOpen, openKept, openNew } from "./keeping";
import { allKept, type Kept, read } from "./storage";

const thenClose = (action: () => void) => () => {
  action();
  closeDialog();
};

function startBlank(): void {
  const { target } = project.value;
  const isBundled = target && !target.includes(".");
  openNew({ name: "Untitled", project: { ...EMPTY_PROJECT, ...(isBundled && { target }) } });
}

export function ProjectsDialog() {
  const kept = useSignal(allKept());
  const remove = ({ id, name }: Kept) => {
    if (confirm(`Delete “${name}” for good?`)) deleteKept(id);
    kept.value = allKept();
  };
  return (
    <Dialog title={kept.value.length ? "Projects" : "Welcome to the smalpy workbench"}>
      <p class="lead">
        Write assembly language, run it, and step through it in both directions. Your work stays in
        this browser.
      </p>
      <p class="actions">
        <button type="button" class="primary" onClick={thenClose(startBlank)}>
          New project
        </button>
        <FileButton label="Open files or a zip…" take={openFromDisk} />
      </p>
      {kept.value.length > 0 && (
        <section aria-label="Your projects">
          <h3>Your projects</h3>
          <ul class="cards">
            {kept.value.map((each) => (
              <li key={each.id}>
                <button
                  type="button"
                  aria-current={isOpen(each.id)}
                  onClick={thenClose(() => isOpen(each.id) || openKept(read(each.id) ?? each))}
                >
                  <b>{each.name}</b>
                  <small>{[each.project.target, ...each.project.sources].join(" · ")}</small>
                </button>
                <button
                  type="button"
                  class="quiet corner"
                  aria-label={`Delete ${each.name}`}
                  onClick={() => remove(each)}
                >
                  <Icon name="trash" />
                </button>
              </li>
            ))}
          </ul>
        </section>
      )}
      <section aria-label="Examples">
        <h3>Examples</h3>
        <ul class="cards">
          {EXAMPLES.map((each) => (
            <li key={each.title}>
              <button type="button" onClick={thenClose(() => openNew(workOf(each)))}>
                <i>{each.cpu}</i>
                <b>{each.title}</b>
                <small>{each.about}</small>
              </button>
            </li>
          ))}
        </ul>
      </section>
    </Dialog>
  );
}
