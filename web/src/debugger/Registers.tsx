import type { RegistersView, ShownValue } from "../../generated/protocol";
import { Value, ValueGroup } from "./Value";

function Grid({ label, values }: { label: string; values: ShownValue[] }) {
  if (!values.length) return null;
  const widest = (key: "name" | "text") => Math.max(...values.map((each) => each[key].length));
  const widths = {
    "--name": `${widest("name")}ch`,
    "--digits": `${widest("text")}ch`,
  };
  return (
    <ValueGroup label={label}>
      <div class="registers" style={widths}>
        {values.map((shown, index) => (
          <span key={shown.key}>
            <b>{shown.name}</b>
            <Value shown={shown} isFirst={!index} />
          </span>
        ))}
      </div>
    </ValueGroup>
  );
}

export function Registers({ main, flags, minor, floats, doubles, uses_floats }: RegistersView) {
  return (
    <>
      <Grid label="Registers" values={main} />
      <div class="minor">
        <Grid label="Flags" values={flags} />
        <Grid label="Other registers" values={minor} />
      </div>
      {floats.length > 0 && (
        <details open={uses_floats}>
          <summary>Floating point</summary>
          <Grid label="Floating-point registers" values={floats} />
          <Grid label="Doubles" values={doubles} />
        </details>
      )}
    </>
  );
}
