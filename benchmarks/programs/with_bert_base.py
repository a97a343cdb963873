"""A bare 32-bit forward pass of BERT-base's shape over a file, on every core. Prints its time.

It is the least that a BERT-base tagger can cost. The weights are random, which changes no timing;
the subwords, windows and fused operators are those of wsddb's own encoder.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from wsddb.encoder import graph, preparing
from wsddb.encoder.model import SHIPPED, TOKENIZER, Manifest
from wsddb.encoder.subwords import Splitter

WIDTH, LAYERS, HEADS = 768, 12, 12
PARTS = {f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")} | {
    "attention.output.dense": (WIDTH, WIDTH),
    "attention.output.LayerNorm": (WIDTH,),
    "intermediate.dense": (4 * WIDTH, WIDTH),
    "output.dense": (WIDTH, 4 * WIDTH),
    "output.LayerNorm": (WIDTH,),
}
SHAPES = {f"encoder.layer.{n}.{part}": s for n in range(LAYERS) for part, s in PARTS.items()}
SHAPES |= {"embeddings.LayerNorm": (WIDTH,), "projection": (1, WIDTH)}

random, tensors = np.random.default_rng(0), {}
for name, shape in SHAPES.items():
    tensors[f"{name}.weight"] = 0.02 * random.standard_normal(shape, np.float32) + (len(shape) == 1)
    tensors[f"{name}.bias"] = np.zeros(shape[0], np.float32)
graph._Graph.linear = lambda self, x, w, b: self.add("Add", self.add("MatMul", x, w.T.copy()), b)
graph._Graph.attention = lambda self, x, w, b, heads: self.add(
    "Attention", x, w.T.copy(), b, num_heads=heads, domain=graph._FUSED
)
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(
    graph.build_graph(tensors, HEADS).SerializeToString(), options
)

splitter = Splitter(preparing.prepared_folder(Manifest.read(SHIPPED)) / TOKENIZER)
lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
windows = list(splitter.split(line.split() for line in lines).windows())
embeddings = random.standard_normal((1, 128, WIDTH), np.float32)

start = time.perf_counter()
with ThreadPoolExecutor(os.cpu_count()) as pool:
    list(pool.map(lambda w: session.run(None, {graph.INPUT: embeddings[:, : len(w) + 2]}), windows))
print(time.perf_counter() - start)
