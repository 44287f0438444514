// The endpoint, in a process of its own. It tells its parent where it listens, and ends with it.
import { startFakeEndpoint } from "sayso/testing";

const script = { urgent: 0.94, crew: { irrigation: 0.82, electrical: 0.15, other: 0.03 }, harm: [0.06, 0.85, 0.09] };
const fake = await startFakeEndpoint({ script, record: false });
process.send(fake.url);
process.on("disconnect", fake.close);
