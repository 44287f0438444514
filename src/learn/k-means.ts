import { topIndex } from "../core/confidence.js";
import { directionOf, similarity } from "../models/learned/centroids.js";

const MOST_CLUSTERS = 16;
/** More examples than this hardly move the centres. */
const MOST_EXAMPLES = 400;

/** A few unit vectors that stand for many, by k-means from the first few. They must come in a random order. */
export function clusterCentres(vectors: readonly Float32Array[]): Float32Array[] {
  let centres = vectors.slice(0, MOST_CLUSTERS);
  for (let round = 0; round < 2 && vectors.length > MOST_CLUSTERS; round++) {
    const clusters = centres.map((): Float32Array[] => []);
    for (const vector of vectors.slice(0, MOST_EXAMPLES)) {
      clusters[topIndex(centres.map((centre) => similarity(centre, vector)))]?.push(vector);
    }
    centres = clusters.filter((cluster) => cluster.length > 0).map(directionOf);
  }
  return centres;
}
