import { render } from "preact";
import { SURVEY_ID } from "../report/page.js";
import { App } from "./app.js";

const base64 = document.getElementById(SURVEY_ID)!.textContent;
render(<App written={base64 ? { base64 } : undefined} />, document.getElementById("app")!);
