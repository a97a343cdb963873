"""Every choice in the recipe. The defaults made the shipped weights."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Settings:
    model: str = "intfloat/e5-small-v2"
    """Any BERT with absolute positions and an uncased vocabulary."""
    gloss_model: str = "sentence-transformers/all-mpnet-base-v2"
    """A stronger encoder that reads the definitions, in training only."""
    seed: int = 0
    share: float = 1.0
    """The share of the training text to use; less than 1 for a trial."""

    width: int = 256
    hidden: int = 512
    frozen_layers: int = 4
    rank: int = 0
    """The rank of each trained matrix's change; 0 trains the whole matrix."""
    dropout: float = 0.1

    head_epochs: int = 1
    head_share: float = 1.0
    """The share of an epoch on which the heads are first fitted."""
    opening_epochs: int = 3
    epochs: int = 5
    rows: int = 16
    """Rows of 128 subwords in a step."""
    verb_files: float = 0.35
    definitions: float = 0.3
    """The shares of brownv and of the definitions in each epoch; they hold few tags."""
    hide: float = 0.12
    """The share of SemCor's targets that must be told from their context alone."""
    swap: float = 0.12
    """The share of SemCor's ambiguous words that give way to a synonym or a near relative."""
    common: int = 150
    """A word that SemCor tags more often than this counts for less each time."""
    others: float = 0.2
    """The weight of the loss against other words' senses."""
    others_prior: float = 1.0
    """The weight of the prior in that loss."""

    encoder_rate: float = 1.6e-4
    layer_decay: float = 0.9
    head_rate: float = 5e-4
    head_decay: float = 0.05
    free_rate: float = 0.1

    def rounds(self) -> list[Settings]:
        """A round on the text as it is, and then one that leans towards rare senses."""
        opening = replace(
            self,
            epochs=self.opening_epochs,
            hide=0.1,
            swap=0.0,
            common=10**9,
            others_prior=0.0,
            encoder_rate=1.25 * self.encoder_rate,
        )
        return [opening, replace(self, seed=self.seed + 1, head_epochs=0)]


BASE = Settings(
    model="intfloat/e5-base-v2",
    rank=32,
    head_epochs=5,
    head_share=0.2,
    epochs=4,
    others_prior=0.5,
    encoder_rate=1e-3,
    layer_decay=0.95,
)
"""One round, towards sense vectors that are already trained."""
