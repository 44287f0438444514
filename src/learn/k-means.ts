import { topIndex } from "../core/confidence.js";
import { similarity } from "../models/learned/centroids.js";

const MOST_CLUSTERS = 16;
/** More examples than this hardly move the centres. */
const MOST_EXAMPLES = 400;

export function meanOf(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float64Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] ?? 0) + (vector[i] ?? 0);
  return new Float32Array(sum.map((total) => total / vectors.length));
}

function directionOf(vectors: readonly Float32Array[]): Float32Array {
  const mean = meanOf(vectors);
  const length = Math.sqrt(similarity(mean, mean)) || 1;
  return mean.map((value) => value / length);
}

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
