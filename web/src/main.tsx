import "./theme.css";
import { render } from "preact";
import { openPath, project } from "./project/current";
import { projectIn } from "./project/link";
import { App } from "./shell/App";

project.value = projectIn(location.hash) ?? project.value;
openPath.value = project.value.sources[0] ?? "";
render(<App />, document.body);
