#!/usr/bin/env bash
# Puts llama.cpp and a small chat model in .scratch, unless they are there. It needs micromamba and Python 3.
set -euo pipefail
mkdir -p "$(dirname "$0")/.scratch"
cd "$(dirname "$0")/.scratch"

model() {
  python3 -m venv py
  py/bin/pip install -q --no-compile gguf==0.19.0 huggingface_hub
  py/bin/hf download HuggingFaceTB/SmolLM2-135M-Instruct config.json tokenizer.json tokenizer_config.json model.safetensors --local-dir smol
  py/bin/python ../to-gguf.py smol part.gguf
  mv part.gguf smol.gguf
  rm -r py smol
}

[[ -f smol.gguf ]] || model &
converting=$!
[[ -x env/bin/llama-server ]] || micromamba create -q -y -p ./env -c conda-forge 'llama.cpp=9222=cpu*'
wait $converting
