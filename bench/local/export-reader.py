"""Makes the peer's ONNX file from the same weights: python export-reader.py READER_FOLDER

It needs torch, transformers and onnx. The hub's own ONNX file is not served by every mirror.
"""

import shutil
import sys
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification

source = Path(sys.argv[1])
target = Path(__file__).parent / ".scratch" / "reader"
(target / "onnx").mkdir(parents=True, exist_ok=True)
for name in ["config.json", "tokenizer.json"]:
    shutil.copy(source / name, target / name)
(target / "tokenizer_config.json").write_text(
    '{"tokenizer_class": "DebertaV2Tokenizer", "model_max_length": 512, "pad_token": "[PAD]", "unk_token": "[UNK]"}'
)

model = AutoModelForSequenceClassification.from_pretrained(source, dtype=torch.float32).eval()
ids = torch.ones((2, 16), dtype=torch.long)
axes = {0: "batch", 1: "sequence"}
torch.onnx.export(
    model,
    (ids, torch.ones_like(ids)),
    target / "onnx" / "model.onnx",
    input_names=["input_ids", "attention_mask"],
    output_names=["logits"],
    dynamic_axes={"input_ids": axes, "attention_mask": axes, "logits": {0: "batch"}},
    opset_version=17,
    dynamo=False,
)
