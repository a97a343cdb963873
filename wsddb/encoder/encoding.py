"""Running the encoder over a block."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from wsddb.document import Block
from wsddb.encoder import preparing
from wsddb.encoder.pieces import Pieces, Splitter
from wsddb.encoder.shipped import SHIPPED, TOKENIZER, Manifest
from wsddb.errors import ResourceError
from wsddb.progress import SILENT, Progress


class Encoder:
    """Gives words their vectors in context. It is safe in threads."""

    @staticmethod
    def is_ready(weights: Path = SHIPPED) -> bool:
        return preparing.is_whole(preparing.prepared_folder(Manifest.read(weights)))

    @staticmethod
    def prepare(
        progress: Progress = SILENT, source: Path | None = None, weights: Path = SHIPPED
    ) -> None:
        """Build the encoder in the cache folder, unless it is there.

        The pretrained model comes from the folder `source`, else the one that WSDDB_ENCODER
        names, else its hub.
        """
        preparing.prepare(weights, progress, source)

    def __init__(self, threads: int = 1, weights: Path = SHIPPED) -> None:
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
        self._threads = threads
        self._input = self._session.get_inputs()[0].name
        self.identity = manifest.identity
        self.width: int = self._session.get_outputs()[0].shape[-1]

    def encode(self, block: Block, targets: Sequence[tuple[int, int]]) -> np.ndarray:
        """A unit vector for each (sentence index, word index): float32 [targets, width].

        It depends on the block's words alone, not on the other targets or the threads.
        """
        if not len(targets):
            return np.zeros((0, self.width), np.float32)
        sentences = [sentence.words for sentence in block.sentences]
        pieces = self._splitter.split([word.text for word in words] for words in sentences)
        wanted: list[int] = []
        starts = []
        for sentence, word in targets:
            starts.append(len(wanted))
            for part in sentences[sentence][word].parts or (word,):
                wanted += pieces.span(sentence, part)
        vectors = np.add.reduceat(self._piece_vectors(pieces, np.array(wanted)), starts)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _piece_vectors(self, pieces: Pieces, wanted: np.ndarray) -> np.ndarray:
        needed = np.zeros(len(pieces.ids), bool)
        needed[wanted] = True
        windows = [span for span in pieces.windows() if needed[span.start : span.stop].any()]
        vectors = np.empty((len(pieces.ids), self.width), np.float32)

        def run(span: range) -> None:
            inside = slice(span.start, span.stop)
            ids = [self._splitter.opening, *pieces.ids[inside], self._splitter.closing]
            embeddings = self._words[ids] + self._positions[: len(ids)]
            vectors[inside] = self._session.run(None, {self._input: embeddings[None]})[0][0, 1:-1]

        # A window for each thread scales better than threads inside a window, and sums the same.
        if self._threads > 1 and len(windows) > 1:
            with ThreadPoolExecutor(self._threads) as pool:
                list(pool.map(run, windows))
        else:
            for span in windows:
                run(span)
        return vectors[wanted]


def _open_session(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The graph is built already fused, and windows differ in length.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
