import { useRef } from "preact/hooks";
import { closeDialog } from "../shell/Dialog";
import { report } from "../shell/notices";

/** A button that asks for files from the disk. */
export function FileButton({ label, take }: { label: string; take(files: File[]): Promise<void> }) {
  const input = useRef<HTMLInputElement>(null);
  const taken = () => {
    const files = [...(input.current?.files ?? [])];
    if (!files.length) return;
    closeDialog();
    take(files).catch(report);
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input ref={input} type="file" multiple hidden onChange={taken} />
    </>
  );
}
