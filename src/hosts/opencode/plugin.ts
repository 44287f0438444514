// OpenCode takes every export of this file for a plugin.
import { server } from "./version-1.js";
import { setup } from "./version-2.js";

/** The nudge, as a plugin of both lines of OpenCode: the first calls `server`, and the second `setup`. */
export default { id: "sayso", server, setup };
