export interface HubFile {
  path: string;
  bytes?: number;
  sha256?: string;
}

/** Files of one repository on the Hugging Face hub. */
export interface HubModel {
  repository: string;
  revision: string;
  files: readonly HubFile[];
}

const file = (path: string, bytes: number, sha256: string): HubFile => ({ path, bytes, sha256 });

export const READER: HubModel = {
  repository: "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
  revision: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
  files: [
    file("config.json", 1016, "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f"),
    file("tokenizer.json", 8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
    file("model.safetensors", 368_871_908, "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557"),
  ],
};

export const EMBEDDERS = {
  english: {
    repository: "Xenova/all-MiniLM-L6-v2",
    revision: "751bff37182d3f1213fa05d7196b954e230abad9",
    files: [
      file("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
      file("onnx/model.onnx", 90_387_606, "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"),
    ],
  },
  multilingual: {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
      file("tokenizer.json", 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
      file("model.safetensors", 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ],
  },
} satisfies Record<string, HubModel>;

export type EmbedderName = keyof typeof EMBEDDERS;

export const EMBEDDING_DIMENSIONS = 384;
/** The most tokens that an embedder takes at once, beside the two that mark them. */
export const EMBEDDED_TOKENS = 254;

export const RUNTIME = {
  version: "1.31.1",
  /** The oldest 1.x that runs sayso's graphs. */
  oldestMinor: 22,
  downloadBytes: 115_400_000,
  diskBytes: 308_000_000,
  integrity: {
    "onnxruntime-node":
      "sha512-ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw==",
    "onnxruntime-common":
      "sha512-F+nnYNiQtmNJ95V6R/isBJqiVpdANCrsMEg1OaF+Bkbl3GAtzWLR7Ng17Ld0QtYtYJyotOHPJzOQn1Y6PLZjpg==",
  },
};
