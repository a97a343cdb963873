"""Small tagged documents that need no parser."""

# Model-labelled.
FIRE_DISMISS, FIRE_SHOOT = "fire%2:41:00::", "fire%2:33:00::"
BANK_LAND, BANK_MONEY = "bank%1:17:01::", "bank%1:14:00::"
BOSS = "boss%1:18:01::"


def clause(subject, verb, thing):
    """A CoNLL-U sentence of three words. Each is a sense key, or a bare lemma for no tag."""
    places = [(subject, "NOUN\tNN", "2\tnsubj"), (verb, "VERB\tVBP", "0\troot")]
    lines = []
    for number, (word, tags, link) in enumerate([*places, (thing, "NOUN\tNN", "2\tobj")], 1):
        lemma = word.partition("%")[0]
        sense = f"Sense={word}" if "%" in word else "_"
        lines.append(f"{number}\t{lemma}\t{lemma}\t{tags}\t_\t{link}\t_\t{sense}\n")
    return "".join(lines) + "\n"


def write(path, *sentences):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(sentences), encoding="utf-8")
    return path
