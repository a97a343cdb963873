"""Windows of tagged text, packed into rows of one length so that no time goes on padding."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from training.lexicon import Lexicon
from training.passages import Passage, Target
from wsddb.encoder.subwords import WINDOW, Splitter

ROW = WINDOW + 2


@dataclass(slots=True)
class Window:
    ids: list[int]
    start: int
    """Where `ids` begins in its passage."""
    targets: list[Target]


@dataclass
class Batch:
    ids: torch.Tensor
    positions: torch.Tensor
    windows: torch.Tensor
    """Numbers each row's windows, since a subword may attend only to its own."""
    subwords: torch.Tensor
    """The targets' subwords, as indices into the flattened rows."""
    owners: torch.Tensor
    """The target that each of `subwords` belongs to."""
    targets: list[Target]


def cut(passage: Passage, lexicon: Lexicon, limit: int = WINDOW) -> Iterator[Window]:
    """The windows that hold a tagged word with several senses."""
    targets = [target for target in passage.targets if lexicon.is_ambiguous(target.entry)]
    for span in passage.subwords.windows(limit):
        if inside := [t for t in targets if t.span[0] in span and t.span[-1] in span]:
            yield Window(passage.subwords.ids[span.start : span.stop], span.start, inside)


def pack(windows: Iterable[Window]) -> list[list[Window]]:
    """Put each window in the fullest row that has room for it. Give long windows first."""
    rows: list[list[Window]] = []
    by_room: list[list[list[Window]]] = [[] for _ in range(ROW + 1)]
    for window in windows:
        size = len(window.ids) + 2
        room = next((room for room in range(size, ROW) if by_room[room]), ROW)
        if room == ROW:
            rows.append([])
        row = rows[-1] if room == ROW else by_room[room].pop()
        row.append(window)
        by_room[room - size].append(row)
    return rows


def collate(
    rows: Sequence[list[Window]], splitter: Splitter, device: torch.device, hide: float = 0.0
) -> Batch:
    """Make tensors of some rows, masking a share `hide` of the corpus's targets."""
    ids, positions, numbers = np.zeros((3, len(rows) * ROW), np.int64)
    targets = [target for row in rows for window in row for target in window.targets]
    hidden = (torch.rand(len(targets)) < hide).numpy() & [t.prior is not None for t in targets]
    subwords: list[int] = []
    for r, row in enumerate(rows):
        start = r * ROW
        for number, window in enumerate(row, 1):
            end = start + len(window.ids) + 2
            ids[start:end] = [splitter.opening, *window.ids, splitter.closing]
            positions[start:end] = np.arange(end - start)
            numbers[start:end] = number
            subwords += [start + 1 + i - window.start for t in window.targets for i in t.span]
            start = end
    owners = np.repeat(np.arange(len(targets)), [len(target.span) for target in targets])
    ids[np.array(subwords)[hidden[owners]]] = splitter.masked
    grids = [torch.from_numpy(x).view(-1, ROW).to(device) for x in (ids, positions, numbers)]
    indices = [torch.as_tensor(x, device=device) for x in (subwords, owners)]
    return Batch(*grids, *indices, targets)
