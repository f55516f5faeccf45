"""What words mean, by WordLlama's static vectors, which come with its package and need no download."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

DIMENSIONS = 256
Vectors = NDArray[np.float32]


@cache
def _model() -> tuple[Tokenizer, NDArray[np.float16]]:
    # Importing wordllama itself is slow, and it reconfigures logging.
    path = distribution("wordllama").locate_file("wordllama")
    weights = load_file(f"{path}/weights/l2_supercat_{DIMENSIONS}.safetensors")["embedding.weight"]
    return Tokenizer.from_file(f"{path}/tokenizers/l2_supercat_tokenizer_config.json"), weights


@lru_cache(maxsize=50_000)
def _vector(word: str) -> Vectors:
    tokenizer, weights = _model()
    return np.asarray(weights[tokenizer.encode(word, add_special_tokens=False).ids].sum(0, dtype=np.float32))


def _vectors(words: Sequence[str]) -> Vectors:
    # Numbers are values. They say nothing of the job, and their vectors are long.
    found = [_vector(word) for word in words if word.isalpha()]
    return np.array(found) if found else np.zeros((1, DIMENSIONS), np.float32)


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)


def of_each(words: Sequence[str]) -> Vectors:
    return _unit(_vectors(words))


def of_all(words: Sequence[str]) -> Vectors:
    return _unit(_vectors(words).sum(0))
