import { TestsPanel } from "../assignment/TestsPanel";
import { Controls } from "../debugger/Controls";
import { MachinePanel } from "../debugger/MachinePanel";
import { Console } from "../devices/Console";
import { Display } from "../devices/Display";
import { CardPanel } from "../documents/CardPanel";
import { DownloadCode } from "../documents/DownloadCode";
import { ListingPanel } from "../documents/ListingPanel";
import { Problems } from "../editor/Problems";
import { SourcePane } from "../editor/SourcePane";
import { TablePanel } from "../editor/TablePanel";
import { engineState } from "../engine/client";
import { notice } from "./notices";
import { type PanelName, panel } from "./view";
import "./layout.css";

const PANELS = {
  machine: () => (
    <>
      <Display />
      <MachinePanel />
    </>
  ),
  tests: TestsPanel,
  table: TablePanel,
  listing: ListingPanel,
  card: CardPanel,
};

export function App() {
  const Panel = PANELS[panel.value];
  return (
    <div class="app" data-engine={engineState.value}>
      <header>
        <Controls />
        <DownloadCode />
        <output>{notice.value?.text}</output>
      </header>
      <main>
        <div class="column">
          <SourcePane />
          <Problems />
          <Console />
        </div>
        <div class="column">
          <div role="tablist">
            {(Object.keys(PANELS) as PanelName[]).map((name) => (
              <button key={name} type="button" role="tab" onClick={() => (panel.value = name)}>
                {name}
              </button>
            ))}
          </div>
          <Panel />
        </div>
      </main>
    </div>
  );
}
