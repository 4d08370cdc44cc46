import base64
import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import ordframe as of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
# The page itself may run no script, so another page frames it and reports on it.
INSPECTOR = """<meta charset="utf-8"><iframe width="400" src="page.html" onload="
  const page = this.contentDocument, root = page.documentElement;
  document.body.textContent = JSON.stringify({
    drawn: [...page.images].filter(image => image.naturalWidth > 0).length,
    bold: page.querySelectorAll('b').length,
    overflows: root.scrollWidth > root.clientWidth,
    answer: page.querySelector('dd').innerText,
  })"></iframe>"""


@pytest.fixture(scope="module")
def page(awkward, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "page.html"
    awkward.save_html(path)
    return path


def pictures_in(markup):
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', markup)
    return [list(ElementTree.fromstring(base64.b64decode(each)).itertext()) for each in images]


def test_the_page_needs_nothing_else(page):
    markup = page.read_text("utf-8")
    assert len(pictures_in(markup)) == markup.count("src=") == 7
    assert not re.search(r"<script|<link|href=|url\(|@import", markup)


def test_labels_are_text_in_the_page_and_its_pictures(awkward, page):
    markup = page.read_text("utf-8")
    assert "<b>" not in markup
    assert " < ".join(awkward.classes) in html.unescape(markup)
    assert sum(set(awkward.classes) <= set(texts) for texts in pictures_in(markup)) == 4


def test_the_page_gives_the_settings(page):
    settings = dict(re.findall(r"<dt>(\w+)</dt><dd>(.*?)</dd>", page.read_text("utf-8")))
    expected = {"target": "grade", "folds": "3", "seed": "1", "ordframe": of.__version__}
    assert expected.items() <= settings.items()


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_page_opens_in_a_narrow_browser(awkward, page, tmp_path):
    inspector = page.with_name("inspector.html")
    inspector.write_text(INSPECTOR)
    flags = [*CHROMIUM_FLAGS, "--allow-file-access-from-files", f"--user-data-dir={tmp_path}"]
    command = [CHROMIUM, *flags, "--dump-dom", inspector.as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    assert json.loads(html.unescape(re.search("<body>(.*)</body>", shown.stdout, re.S)[1])) == {
        "drawn": 7,
        "bold": 0,
        "overflows": False,
        "answer": f"The classes are ordered: {' < '.join(awkward.classes)}.",
    }


def test_every_result_shows_itself_in_a_notebook(steps):
    labels = ["<b>", "$x$", "<i>"]
    data = steps(labels, gap=30).with_order(labels)
    for result, n_pictures, text in [
        (of.detect(data), 2, "The classes are ordered: <b> < $x$ < <i>."),
        (of.cross_validate("stump", data), 1, "Accuracy: 66.7%."),
        (of.compare({"<b>": "stump"}, {"<i>": data}, runs=1), 1, "0.6667"),
    ]:
        markup = result._repr_html_()
        assert len(pictures_in(markup)) == n_pictures
        assert text in html.unescape(markup)
        assert not re.search("<b>|<i>|<html", markup)
