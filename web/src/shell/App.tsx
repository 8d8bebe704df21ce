import { signal } from "@preact/signals";
import { Controls } from "../debugger/Controls";
import { StatusBar } from "../debugger/StatusBar";
import { Console } from "../devices/Console";
import { Problems } from "../editor/Problems";
import { SourcePane } from "../editor/SourcePane";
import { engineState } from "../engine/client";
import icon from "../icon.svg";
import { projectName } from "../project/current";
import { FileTabs } from "../project/FileTabs";
import { NewFileDialog } from "../project/NewFileDialog";
import { ProjectsDialog } from "../project/ProjectsDialog";
import { SettingsDialog } from "../project/SettingsDialog";
import { ShareDialog } from "../project/ShareDialog";
import { TargetChoice } from "../project/TargetChoice";
import { Banners } from "./Banners";
import { Icon } from "./Icon";
import { Panels } from "./Panels";
import { Splitter } from "./Splitter";
import { ThemeButton } from "./ThemeButton";
import { dialog } from "./view";
import "./layout.css";
import "./dialogs.css";

const DIALOGS = {
  projects: ProjectsDialog,
  settings: SettingsDialog,
  newFile: NewFileDialog,
  share: ShareDialog,
};

const editorWidth = signal(56);
const editorHeight = signal(75);

function TopBar() {
  return (
    <header>
      <h1>
        <img src={icon} alt="" /> smalpy
      </h1>
      <button
        type="button"
        class="project"
        title="Projects and examples"
        aria-label={`Projects: ${projectName.value}`}
        onClick={() => (dialog.value = "projects")}
      >
        <Icon name="folder" /> <span>{projectName}</span>
      </button>
      <TargetChoice />
      <Controls />
      <button type="button" class="quiet last" onClick={() => (dialog.value = "share")}>
        <Icon name="link" /> Share
      </button>
      <ThemeButton />
    </header>
  );
}

export function App() {
  const Dialog = dialog.value && DIALOGS[dialog.value];
  const sizes = { "--editor-width": `${editorWidth}%`, "--editor-height": `${editorHeight}%` };
  return (
    <div class="app" data-engine={engineState.value} style={sizes}>
      <TopBar />
      <main>
        <div class="work">
          <div class="column">
            <FileTabs />
            <SourcePane />
            <Problems />
          </div>
          <Splitter label="Height of the editor" isVertical={false} percent={editorHeight} />
          <Console />
        </div>
        <Splitter label="Width of the editor" isVertical percent={editorWidth} />
        <Panels />
      </main>
      <StatusBar />
      <Banners />
      {Dialog && <Dialog />}
    </div>
  );
}
