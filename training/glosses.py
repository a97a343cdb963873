"""Vectors of WordNet's definitions from frozen pretrained encoders."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from training.lexicon import Synset

BATCH_PIECES = 1024
MAX_PIECES = 48
MAX_LEMMAS = 4


@torch.inference_mode()
def embed_glosses(
    model_name: str, synsets: Sequence[Synset], device: torch.device, dtype: torch.dtype
) -> torch.Tensor:
    """For each "lemmas: definition", the mean vector of the whole and that of the lemmas."""
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    model = AutoModel.from_pretrained(model_name, attn_implementation="eager").to(device, dtype)
    heads = [", ".join(synset.lemmas[:MAX_LEMMAS]).replace("_", " ") for synset in synsets]
    texts = [f"{head}: {synset.definition}" for head, synset in zip(heads, synsets, strict=True)]
    subwords = tokenizer(texts, truncation=True, max_length=MAX_PIECES)["input_ids"]
    head_ends = torch.tensor([len(row) - 1 for row in tokenizer(heads)["input_ids"]])

    by_length = defaultdict(list)
    for i, row in enumerate(subwords):
        by_length[len(row)].append(i)
    batches = [
        batch
        for length, rows in by_length.items()
        for batch in torch.tensor(rows).split(BATCH_PIECES // length)
    ]
    vectors = torch.zeros(len(synsets), 2, model.config.hidden_size, dtype=torch.float16)
    for batch in tqdm(batches, model_name, mininterval=30):
        ids = torch.tensor([subwords[i] for i in batch.tolist()], device=device)
        layers = model(ids, output_hidden_states=True).hidden_states
        upper = torch.stack(layers[-4:]).float().mean(0).cpu()
        place = torch.arange(ids.shape[1])
        in_head = ((place > 0) & (place < head_ends[batch, None]))[..., None]
        vectors[batch, 0] = layers[-1].float().mean(1).cpu().half()
        vectors[batch, 1] = ((upper * in_head).sum(1) / in_head.sum(1)).half()
    return vectors
