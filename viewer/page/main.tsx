import { options, render } from "preact";
import { takeToken } from "./api.ts";
import { App } from "./app.tsx";
import { guardGestures } from "./keys.ts";
import { spellOut } from "./parts/text.tsx";

options.vnode = spellOut;
takeToken();
guardGestures();
render(<App />, document.body);
