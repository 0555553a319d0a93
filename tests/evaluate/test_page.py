import re
from base64 import b64decode
from xml.etree import ElementTree

import polars as pl
import pytest

from learngraph import InputError
from learngraph.evaluate.findings import Finding, Plot, Report
from learngraph.evaluate.page import reported

TEXT = "<script>$\\oops$ 数据</script>"


@pytest.mark.parametrize(
    "plot", [Plot("bars", "group", ["f1"]), *(Plot(kind, "k", ["f1"], "group") for kind in ("lines", "points"))]
)
def test_the_page_stands_alone_and_text_stays_text(tmp_path, plot):
    table = pl.DataFrame({"group": [TEXT], "k": [5], "f1": [0.5], "f1_low": [0.25], "f1_high": [0.6]})
    reported(lambda: Report(TEXT, [Finding(TEXT, table, TEXT, plot)], [TEXT]), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<td>0.500<small> [0.250, 0.600]</small></td>" in page
    [picture] = re.findall(r'(?:src|href)="(.*?)"', page)
    assert TEXT in ElementTree.fromstring(b64decode(picture.removeprefix("data:image/svg+xml;base64,"))).itertext()


@pytest.mark.parametrize(
    ("name", "message"), [("events.csv", "ends in .html"), ("missing/page.html", "folder is missing")]
)
def test_a_bad_destination_is_refused_before_the_work(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        reported(pytest.fail, tmp_path / name)
