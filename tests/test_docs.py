"""The manual's commands run, on toy files and tiny models, and its links lead somewhere."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

from eventbert.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("model_cards/*.md")]
# Each of these needs a server, a pipe, a corpus or the built-in model's text, and has tests of its own.
ELSEWHERE = re.compile(r"push|demo|\||ace/|builtin:|--detector")


def commands(page):
    lines = (ROOT / "docs" / page).read_text(encoding="utf-8").replace("\\\n", "").splitlines()
    own = [line for line in lines if re.match(r"eventbert [a-z]+ +[-\"a-z]+.*(--|\")", line)]
    return [shlex.split(line, comments=True)[1:] for line in own if not ELSEWHERE.search(line)]


@pytest.fixture
def folder(records, train_file, detector_folder, extractor_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    for name in ("train.jsonl", "train.json", "dev.jsonl", "test.jsonl"):
        shutil.copy(train_file, name)
    for name in ("texts.txt", "unlabelled.txt"):
        Path(name).write_text("".join(record["text"] + "\n" for record in records[:40]), encoding="utf-8")
    rows = [("text", "label"), *((r["text"], ";".join(e["type"] for e in r["events"])) for r in records[:41])]
    for name in ("news.csv", "my-texts.csv"):
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for name in ("train.xlsx", "dev.xlsx"):
        book.save(name)
    shutil.copytree(detector_folder, "my-detector")
    shutil.copytree(extractor_folder, "my-extractor")


@pytest.mark.parametrize("page", ["training.md", "output.md", "data.md", "faster.md", "methods.md"])
@pytest.mark.usefixtures("folder")
def test_the_commands_run(page, encoder_folder):
    short = ["--max_steps", "2", "--overwrite"]
    tiny = {
        "train": ["--encoder", encoder_folder, *short],
        "adapt": ["--encoder", encoder_folder, *short],
        "distill": short,
        "detect": ["--model", "my-detector"],
        "extract": ["--model", "my-extractor"],
    }
    assert commands(page)
    for command in commands(page):
        assert main([*command, *tiny.get(command[0], [])]) == 0, command


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
