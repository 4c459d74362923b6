// Starts a page that has no server. All that it can show is in the one part.

import { pageName } from "./address.js";
import { listen } from "./controls.js";
import { unpack } from "./lookups.js";
import { page, show } from "./page.js";

document.body.append(page.root);
listen();
show(null, [await unpack(document.querySelector("#part").text)], { page: pageName(), parameters: {}, kept: {} });
page.root.ariaBusy = "false";
