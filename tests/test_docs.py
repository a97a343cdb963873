"""The manual's examples run, its links lead somewhere, and its reference is current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.reference import reference
from wsddb.encoder.model import SHIPPED, Manifest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These need a server, minutes of parsing or a file of the reader's own. Their commands have tests.
NOT_RUN = re.compile(r"postgresql:|--scheduler|nltk:|\bserve\b|\bevaluate\b|\bPool\b")
# The README's install gives a user none of these, though a developer may have them.
NOT_INSTALLED = ["en_core_web_sm", "dask", "distributed", "fastapi", "lxml", "pandas", "torch"]


def examples(page, language):
    blocks = FENCE.findall(page.read_text(encoding="utf-8"))
    return [code for name, code in blocks if name == language and not NOT_RUN.search(code)]


@pytest.fixture(scope="module")
def run(full_location, tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    site = tmp_path_factory.mktemp("site")
    hiding = f"import sys; sys.modules.update(dict.fromkeys({NOT_INSTALLED}))"
    (site / "sitecustomize.py").write_text(hiding)
    environment = {
        **os.environ,
        "WSDDB_DB": str(shutil.copyfile(full_location, folder / "copy.sqlite")),
        "PYTHONPATH": os.pathsep.join([str(site), str(ROOT)]),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }

    def run(command):
        options = {"cwd": folder, "env": environment, "shell": isinstance(command, str)}
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        return done.stdout

    return run


def wording(text):
    """Figures may move in the last place from one processor to another."""
    return re.sub(r"-?\d+\.\d+|-{2,}", "", text).split()


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "console")], ids=lambda p: p.name)
def test_commands_print_what_the_page_shows(run, page):
    for session in examples(page, "console"):
        for step in re.split(r"^\$ ", session.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
            command, _, shown = step.partition("\n")
            printed = iter(wording(run(command)))
            # A page may leave lines out.
            missing = [word for word in wording(shown) if "…" not in word and word not in printed]
            assert not missing, command


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(run, page):
    assert run([sys.executable, "-c", "\n".join(examples(page, "python"))])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_command_reference_is_current():
    assert (ROOT / "docs" / "cli.md").read_text(encoding="utf-8") == reference()


def test_the_offline_recipe_fetches_the_encoder_that_is_shipped():
    manifest = Manifest.read(SHIPPED)
    files = f"{manifest.model}/resolve/{manifest.revision}/{{{','.join(manifest.checksums)}}}"
    assert files in (ROOT / "docs" / "resources.md").read_text(encoding="utf-8")
