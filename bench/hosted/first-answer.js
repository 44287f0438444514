// Prints one client's first answer, and the milliseconds since this process started.
import { CLIENTS } from "./clients.js";

const [name, url] = process.argv.slice(2);
const answer = await (await CLIENTS[name](url))();
process.stdout.write(JSON.stringify({ answer, ms: performance.now() }));
