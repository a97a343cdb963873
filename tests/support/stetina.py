"""The 1998 method as plain loops over NLTK's synsets, to check the vectorised one against."""

from functools import cache


@cache
def depths(synset):
    """Each ancestor's depth, once the two top levels of nouns are cut."""
    cut = 2 if synset.pos() == "n" else 0
    found = {
        above: above.max_depth() + 1 - cut for path in synset.hypernym_paths() for above in path
    }
    return {above: depth for above, depth in found.items() if depth > 0} or {synset: 1}


def similarity(a, b):
    """Of nouns or verbs. A string is a word that stands for itself."""
    if isinstance(a, str) or isinstance(b, str):
        return float(isinstance(a, str) and isinstance(b, str) and a == b)
    common = max((depth for above, depth in depths(a).items() if above in depths(b)), default=0)
    first, second = depths(a)[a], depths(b)[b]
    return 1 - (((first - common) / first + (second - common) / second) / 2) ** 2


def plain_matrix(heads, modifiers, pairs):
    hits = [[0.0] * len(modifiers) for _ in heads]
    for x, y in pairs:
        cells = [
            (similarity(head, x) * similarity(modifier, y), -i, -j)
            for i, head in enumerate(heads)
            for j, modifier in enumerate(modifiers)
        ]
        hit, i, j = max(cells)
        hits[-i][-j] += hit
    total = sum(map(sum, hits)) or 1
    return [[hit / total for hit in row] for row in hits]


def plain_passes(parents, initial, matrices):
    """Each word's sense. A matrix is its modifier's, with a row for each of the head's senses."""
    scores, scaled, chosen = {}, {}, {}

    def below(head):
        return [node for node, parent in enumerate(parents) if parent == head]

    def up(head):
        support = [0.0] * len(initial[head])
        for node in below(head):
            up(node)
            scaled[node] = [
                [p * score for p, score in zip(row, scores[node], strict=True)]
                for row in matrices[node]
            ]
            support = [s + max(row) for s, row in zip(support, scaled[node], strict=True)]
        shares = [s / sum(support) if any(support) else 1 for s in support]
        scores[head] = [h * share for h, share in zip(initial[head], shares, strict=True)]

    def down(node, line):
        line = line if any(line) else scores[node]
        chosen[node] = line.index(max(line))
        for modifier in below(node):
            down(modifier, scaled[modifier][chosen[node]])

    for root in below(-1):
        up(root)
        down(root, [])
    return [chosen[node] for node in range(len(parents))]
