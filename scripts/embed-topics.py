# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy~=2.4", "onnxruntime~=1.32", "tokenizers~=0.22.1"]
# ///
"""Writes the vectors of search's topics. Run it after editing them, or after changing the model.

    uv run scripts/embed-topics.py MODEL_FOLDER

`topics/mod.rs` describes both the topics' text and the file that this writes.
"""

import argparse
import hashlib
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]

TOPICS = Path(__file__).parent.parent / "src-tauri/crates/library/src/features/search/semantic/topics"
# How much of what all topics have in common is taken out of each, so that a vague query favours none.
CENTRING = 0.75


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        # The texts are too short to gain from more threads.
        options.intra_op_num_threads = 1
        self.model = onnxruntime.InferenceSession(folder / "model_quantized.onnx", options)

    def encode(self, text: str) -> Vectors:
        tokens = np.array([self.tokenizer.encode(text).ids])
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        [states] = self.model.run(["last_hidden_state"], inputs)
        return normalize(states[0].mean(axis=0))

    def centroid(self, texts: list[str]) -> Vectors:
        return normalize(np.mean([self.encode(text) for text in texts], axis=0))


def normalize(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def quantize(vectors: Vectors) -> NDArray[np.int8]:
    largest = np.abs(vectors).max(axis=-1, keepdims=True)
    return np.round(vectors / largest * 127).astype(np.int8)


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes the vectors of search's topics.")
    parser.add_argument("model", type=Path, help="the folder that `rolecall model status` shows")
    encoder = Encoder(parser.parse_args().model)

    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted(TOPICS.glob("*.txt")))
    asked, described = [], []
    for topic in text.split("\n\n"):
        description, needs, jargon = topic.splitlines()
        described.append(encoder.encode(description))
        asked.append(described[-1] + encoder.centroid(needs.split(" | ")) + encoder.centroid(jargon.split(", ")))

    centroids = normalize(np.array(asked))
    centred = centroids - CENTRING * centroids.mean(axis=0)
    vectors = quantize(np.stack([centred, np.array(described)], axis=1))
    digest = hashlib.sha256(text.encode()).hexdigest()
    (TOPICS / "vectors.bin").write_bytes(digest.encode() + vectors.tobytes())


if __name__ == "__main__":
    main()
