import { options, render } from "preact";
import { takeToken } from "./api.ts";
import { App } from "./app.tsx";
import { spellOut } from "./parts/text.tsx";

options.vnode = spellOut;
takeToken();
render(<App />, document.body);
