import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import type * as Onnx from "onnxruntime-common";
import { messageOf } from "../../../core/errors.js";
import { mapValues } from "../../../core/records.js";
import { checkPlatform } from "../pull/runtime.js";
import { unavailable } from "../pull/unavailable.js";
import { usableCores } from "./cores.js";
import type { NewTensor } from "./safetensors.js";

export type Feeds = Record<string, { data: Float32Array | Int32Array | BigInt64Array; dims: number[] }>;

/** Runs a graph and gives its first output. */
export type Session = (feeds: Feeds) => Promise<Float32Array>;

function loadRuntime(folder: string): typeof Onnx {
  try {
    return createRequire(import.meta.url)(folder);
  } catch (error) {
    checkPlatform();
    const reason = messageOf(error).split("\n")[0];
    throw unavailable(
      `ONNX Runtime does not load from ${folder}: ${reason}`,
      "Delete that folder and run `sayso pull`",
    );
  }
}

function optionsFor(weightsFolder: string | undefined): Onnx.InferenceSession.SessionOptions {
  const threads = Number(process.env.SAYSO_THREADS);
  return {
    intraOpNumThreads: Number.isInteger(threads) && threads > 0 ? threads : usableCores(),
    logSeverityLevel: 4,
    // Every batch has another shape, so a plan kept for each would only grow.
    enableMemPattern: false,
    extra: {
      session: {
        // Otherwise one model's idle threads would take the cores from the other's.
        force_spinning_stop: "1",
        set_denormal_as_zero: "1",
        ...(weightsFolder && { model_external_initializers_file_folder_path: realpathSync(weightsFolder) }),
      },
    },
  };
}

/** The outputs of a graph that has no inputs. */
export async function evaluate(
  runtime: string,
  graph: Uint8Array,
  weightsFolder: string,
): Promise<Record<string, NewTensor>> {
  const options = {
    ...optionsFor(weightsFolder),
    graphOptimizationLevel: "disabled",
    enableCpuMemArena: false,
  } as const;
  const session = await loadRuntime(runtime).InferenceSession.create(graph, options);
  try {
    // `Graph.encode` allows only the two types of a NewTensor as outputs.
    return mapValues(await session.run({}), ({ data, dims }) => ({ data: data as NewTensor["data"], dims }));
  } finally {
    await session.release();
  }
}

/** Opens an ONNX file, or a graph whose weights lie in files under `weightsFolder`. */
export async function openSession(
  runtime: string,
  graph: string | Uint8Array,
  weightsFolder?: string,
): Promise<Session> {
  const { InferenceSession, Tensor } = loadRuntime(runtime);
  const options = optionsFor(weightsFolder);
  // Each branch picks its own overload.
  const session = await (typeof graph === "string"
    ? InferenceSession.create(graph, options)
    : InferenceSession.create(graph, options));
  return async (feeds) => {
    const tensors = session.inputNames.map((name) => {
      const { data, dims } = feeds[name] ?? { data: new Float32Array(), dims: [0] };
      // The constructor has one overload an array type, and tells them apart by itself at run time.
      return [name, new Tensor(data as Float32Array, dims)];
    });
    const [output] = Object.values(await session.run(Object.fromEntries(tensors)));
    // Each of our graphs ends in floats.
    return output?.data as Float32Array;
  };
}
