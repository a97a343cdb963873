"""Draw docs/images/accuracy-speed.png from the tables in the docs. It needs matplotlib."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).parent.parent / "docs"
OURS, MEASURED, PUBLISHED = "#1f5f5b", "#b8541b", "#777777"


def figure(page, row):
    """The first number in the first table row that starts with this name."""
    found = re.search(rf"^\| `?{row}[^|]*\| \**([\d,.]+)", (DOCS / page).read_text("utf-8"), re.M)
    return float(found[1].replace(",", ""))


_, axes = plt.subplots(figsize=(7.5, 4.2), dpi=130, layout="constrained")
points = [(name, name, OURS) for name in ("contextual", "relational", "first-sense", "stetina")]
points += [("pywsd", "pywsd", MEASURED), ("NLTK", "NLTK", MEASURED)]
points += [("BEM", "a bare BERT", PUBLISHED), ("GlossBERT", "a bare BERT", PUBLISHED)]
for name, timed_as, colour in points:
    place = figure("performance.md", timed_as), figure("accuracy.md", name)
    axes.scatter(*place, color=colour, marker="<" if colour == PUBLISHED else "o", s=55)
    label = "NLTK's lesk,\ngiven tags" if name == "NLTK" else name
    axes.annotate(label, place, (7, -3), textcoords="offset points", color=colour)
for name in ("ConSeC", "SyntagRank"):
    axes.axhline(figure("accuracy.md", name), color=PUBLISHED, linestyle=":", linewidth=1)
    axes.text(65_000, figure("accuracy.md", name) + 0.4, name, color=PUBLISHED, ha="right")
axes.scatter([], [], color=OURS, label="wsddb")
axes.scatter([], [], color=MEASURED, label="peer, measured, not counting its start")
axes.scatter([], [], color=PUBLISHED, marker="<", label="published F1; at most this fast")
axes.plot([], [], color=PUBLISHED, linestyle=":", label="published F1; not timed")
axes.set(xscale="log", xlim=(600, 70_000), xlabel="words a second, on two cores")
axes.set(ylabel="F1 on Raganato ALL")
axes.spines[["top", "right"]].set_visible(False)
axes.legend(frameon=False, loc="lower left", fontsize=8)
plt.savefig(DOCS / "images" / "accuracy-speed.png")
