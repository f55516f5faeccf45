"""What words mean, by WordLlama's static vectors, which come with its package and need no download."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

DIMENSIONS = 256
TOKENIZER = "tokenizers/l2_supercat_tokenizer_config.json"
_LONGEST_WORD = 40

Vectors = NDArray[np.float32]


def model_file(name: str) -> Path:
    # Importing wordllama itself is slow, and it reconfigures logging.
    return Path(str(distribution("wordllama").locate_file(f"wordllama/{name}")))


@cache
def _vocabulary() -> dict[str, int]:
    return dict(json.loads(model_file(TOKENIZER).read_bytes())["model"]["vocab"])


@cache
def _weights() -> NDArray[np.float16]:
    return load_file(model_file(f"weights/l2_supercat_{DIMENSIONS}.safetensors"))["embedding.weight"]


def token_ids(word: str) -> list[int]:
    """Byte-pair encoding of one word. Setting up the full tokenizer would be a fifth of a search's time."""
    ids, pieces = _vocabulary(), list(f"▁{word}")
    while merges := [(ids[a + b], at) for at, (a, b) in enumerate(pairwise(pieces)) if a + b in ids]:
        _, at = min(merges)
        pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
    spelled = (
        [piece] if piece in ids else [f"<0x{byte:02X}>" for byte in piece.encode()] for piece in pieces
    )
    return [ids[token] for tokens in spelled for token in tokens]


@lru_cache(maxsize=50_000)
def _vector(word: str) -> Vectors:
    return np.asarray(_weights()[token_ids(word)].sum(0, dtype=np.float32))


def _vectors(words: Sequence[str]) -> Vectors:
    # Numbers and codes are values, which say nothing of the job.
    found = [_vector(word) for word in words if word.isalpha() and len(word) <= _LONGEST_WORD]
    return np.array(found) if found else np.zeros((1, DIMENSIONS), np.float32)


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)


def of_each(words: Sequence[str]) -> Vectors:
    return _unit(_vectors(words))


def of_all(words: Sequence[str]) -> Vectors:
    return _unit(_vectors(words).sum(0))
