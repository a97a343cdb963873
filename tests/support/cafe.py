"""Two small corpora whose counts can be worked out by eye."""

from tests.support.corpora import (
    BANK_LAND,
    BANK_MONEY,
    BOSS,
    FIRE_DISMISS,
    FIRE_SHOOT,
    clause,
    write,
)

# Model-labelled.
DRINK, TEA, COFFEE = "drink%2:34:00::", "tea%1:13:00::", "coffee%1:13:00::"
LIKE, BREAD = "like%2:37:05::", "bread%1:13:00::"


def ingest_cafe(db, folder):
    cafe = [
        clause(BOSS, DRINK, TEA),
        clause(BOSS, DRINK, TEA),
        clause("owl", DRINK, COFFEE),
        clause("owl", LIKE, TEA),
        clause("owl", LIKE, BREAD),
        clause(BANK_MONEY, FIRE_DISMISS, BOSS),
    ]
    town = [
        clause(BOSS, FIRE_SHOOT, BANK_LAND),
        clause(BOSS, LIKE, BANK_LAND),
        clause(BANK_MONEY, FIRE_DISMISS, BOSS),
        clause("bank", "pay", "money"),
    ]
    db.ingest([write(folder / "cafe.conllu", *cafe), write(folder / "town.conllu", *town)])
    return db
