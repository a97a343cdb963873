"""Running the encoder over a block."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from wsddb.document import Block, Sentence
from wsddb.encoder import preparing
from wsddb.encoder.model import TOKENIZER, Manifest, model_folder
from wsddb.encoder.subwords import Splitter, Subwords
from wsddb.errors import ResourceError


class Encoder:
    """Gives words their vectors in context. It is safe in threads."""

    def __init__(self, weights: Path) -> None:
        manifest = Manifest.read(weights)
        folder = preparing.prepared_folder(manifest)
        if not preparing.is_whole(folder):
            raise ResourceError("The encoder has not been prepared. Run `wsddb init`.")
        try:
            self._splitter = Splitter(folder / TOKENIZER)
            self._words = np.load(folder / preparing.WORDS, mmap_mode="r").view(np.ndarray)
            self._positions = np.load(folder / preparing.POSITIONS)
            self._session = _open_session(folder / preparing.GRAPH)
        except Exception as error:  # The runtime's and the tokeniser's errors have no other base.
            raise ResourceError(
                f"Cannot load the encoder: {error}. Delete {folder}, and it will be made again."
            ) from error
        self._input = self._session.get_inputs()[0].name
        self.identity = manifest.identity
        self.width: int = self._session.get_outputs()[0].shape[-1]

    def encode(
        self, block: Block, targets: Sequence[tuple[int, int]], threads: int = 1
    ) -> np.ndarray:
        """A unit vector for each (sentence index, word index): float32 [targets, width].

        It depends on the block's words alone, not on the other targets or the threads.
        """
        if not len(targets):
            return np.zeros((0, self.width), np.float32)
        return word_vectors(block, self.token_vectors(block, threads), targets)

    def token_vectors(self, block: Block, threads: int = 1) -> np.ndarray:
        """For each token, the sum of its subwords' vectors."""
        subwords = self._split(block)
        return np.add.reduceat(self._subword_vectors(subwords, threads), subwords.word_starts[:-1])

    def passages(self, block: Block) -> list[list[Sentence]]:
        """The shortest runs of sentences that get the same vectors alone as in their block."""
        subwords = self._split(block)
        cuts = {len(subwords.ids), *(window.start for window in subwords.windows())}
        starts = enumerate(subwords.sentence_starts)
        bounds = [number for number, word in starts if subwords.word_starts[word] in cuts]
        return [block.sentences[first:last] for first, last in pairwise(bounds)]

    def _split(self, block: Block) -> Subwords:
        return self._splitter.split([w.text for w in each.words] for each in block.sentences)

    def _subword_vectors(self, subwords: Subwords, threads: int) -> np.ndarray:
        windows = list(subwords.windows())
        vectors = np.empty((len(subwords.ids), self.width), np.float32)

        def run(span: range) -> None:
            inside = slice(span.start, span.stop)
            ids = [self._splitter.opening, *subwords.ids[inside], self._splitter.closing]
            embeddings = self._words[ids] + self._positions[: len(ids)]
            vectors[inside] = self._session.run(None, {self._input: embeddings[None]})[0][0, 1:-1]

        # A window for each thread scales better than threads inside a window, and sums the same.
        if threads > 1 and len(windows) > 1:
            with ThreadPoolExecutor(threads) as workers:
                list(workers.map(run, windows))
        else:
            for span in windows:
                run(span)
        return vectors


def word_vectors(
    block: Block, tokens: np.ndarray, targets: Sequence[tuple[int, int]]
) -> np.ndarray:
    """Some words' unit vectors, from those of the block's tokens."""
    firsts = [0, *accumulate(len(sentence.words) for sentence in block.sentences)]
    parts = [
        [firsts[number] + part for part in block.sentences[number].words[at].parts or [at]]
        for number, at in targets
    ]
    return pool(tokens, parts)


def pool(tokens: np.ndarray, words: Sequence[list[int]]) -> np.ndarray:
    """A unit vector for each word, given as its rows of `tokens`. A multiword's are summed."""
    vectors = tokens[[rows[0] for rows in words]]
    for index, rows in enumerate(words):
        if len(rows) > 1:
            vectors[index] = tokens[rows].sum(axis=0)
    return unit(vectors)


def unit(vectors: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    lengths = np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-9)
    return np.divide(vectors, lengths[..., None], out=out)


_load = cache(Encoder)


def load_encoder() -> Encoder:
    """One for the whole process, however many databases and runs use it."""
    return _load(model_folder())


def _open_session(path: Path) -> Any:
    # It would leave a device id and a queue of reports in the home folder. The setting stops that
    # as it loads, and the call stops the reports if another library has loaded it already.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The graph is built already fused, and windows differ in length.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
