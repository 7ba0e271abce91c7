import { render } from "preact";
import { App } from "./App";
import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/controls.css";
import "./styles/tables.css";
import "./styles/views.css";

const root = document.getElementById("app");
if (root) render(<App />, root);
