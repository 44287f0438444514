// What order.js needs of the source.
export { Order } from "../../src/label/order.js";
export { Pool } from "../../src/label/pool.js";
export { rememberingEmbedder } from "../../src/label/remembering-embedder.js";
export { learnFile } from "../../src/learn/learn-file.js";
export { readLearnedFile } from "../../src/models/learned/file.js";
export { modelOfFile } from "../../src/models/learned/model.js";
export { embedder } from "../../src/models/local/embedder.js";
export { seededRandom, shuffled } from "../../src/stats/random.js";
