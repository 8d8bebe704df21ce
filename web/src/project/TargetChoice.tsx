import { signal } from "@preact/signals";
import type { TargetSummary } from "../../generated/protocol";
import { ask } from "../engine/client";
import { report } from "../shell/notices";
import { changeProject, project } from "./current";

const bundled = signal<TargetSummary[]>([]);
ask("importing.targets").then((targets) => (bundled.value = targets), report);

export function TargetChoice() {
  const { texts, target, assignment } = project.value;
  const tables = Object.keys(texts).filter((path) => path.endsWith(".toml") && path !== assignment);
  const isListed = [...tables, ...bundled.value.map(({ name }) => name), ""].includes(target);
  return (
    <label class="target">
      Target
      <select
        value={target}
        disabled={Boolean(assignment)}
        title={assignment ? "The assignment chooses the target." : undefined}
        onChange={(event) => changeProject({ target: event.currentTarget.value })}
      >
        <option value="">as the source says</option>
        {!isListed && <option value={target}>{target}</option>}
        {tables.map((path) => (
          <option key={path} value={path}>
            {path}
          </option>
        ))}
        {bundled.value.map(({ name, description }) => (
          <option key={name} value={name} title={description}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
