"""Input that is past a limit, or that points outside itself."""

import gzip
import io
import tarfile

import pytest
from exports import MOODLE_XML, cartridge, read, table, workbook, zipped

from learngraph import InputError
from learngraph.etl import archives
from learngraph.etl.platforms import markup
from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading

EVENTS = "learner,resource\n1,a\n"
LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10 if n else "ha"}">' for n in range(10))


def tar_of_zeros():
    header = tarfile.TarInfo(f"files/ab/{'ab' * 20}")
    header.size = 1 << 32
    return gzip.compress(header.tobuf()) + gzip.compress(bytes(1 << 20)) * 4096


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: zipped({"events.csv": b"0" * (101 << 20)}), "over 200 times its size"),
        (lambda: zipped({f"{n}.csv": b"0" * (26 << 20) for n in range(4)}), "over 200 times its size"),
        (lambda: gzip.compress(bytes(1 << 20)) * 4096, "over 200 times its size"),
        (tar_of_zeros, "over 200 times its size"),
        (lambda: workbook(S={0: ["learner"], 1_000_000: [None] * 16_000 + ["x"]}), "over 50,000,000 cells"),
        (lambda: "<quiz>" + "<a/>" * 5_000_000 + "</quiz>", "limit of 5,000,000 XML tags"),
        (lambda: "<quiz>" + "<a>" * 3000 + "</a>" * 3000 + "</quiz>", "depth"),
        (lambda: '{"actor": ' + "[" * 100_000, "nested deeper"),
        (lambda: '{"actor": [' + "0," * 20_000_001, "over 20,000,000 values"),
        (lambda: f'<!DOCTYPE quiz [{LAUGHS}]><quiz><question type="&e9;">&e9;</question></quiz>', "(?i)entit"),
    ],
    ids=range(10),
)
def test_what_is_past_a_limit_is_refused(tmp_path, make, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, make(), "export")


@pytest.mark.parametrize("part", ['<a b="c">{}</a>', "<![CDATA[<br>{}]]>", "a={}", "<!--{}-->"])
def test_what_is_in_a_question_stops_counting_once_that_is_read(tmp_path, monkeypatch, part):
    monkeypatch.setattr(markup, "MOST_TAGS", 5_000)
    question = f"<question><file>{part.format('x' * 1_000) * 100}</file></question>"
    assert len(read(tmp_path, f"<quiz>{question * 60}</quiz>").tables["exercises"]) == 60


def test_the_tags_between_questions_add_up(tmp_path, monkeypatch):
    monkeypatch.setattr(markup, "MOST_TAGS", 5_000)
    block = f"<a/>{' ' * 1_000}" * 100
    with pytest.raises(InputError, match="limit of 5,000 XML tags"):
        read(tmp_path, f"<quiz>{f'<question>{block}</question>{block}' * 60}</quiz>")


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(archives.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="limit of 8 GB"):
        read_input([tmp_path / "a.csv"], Reading())


def test_nothing_outside_an_export_is_read(tmp_path):
    (secret := tmp_path / "secret.html").write_text("Secret words")
    entity = f'<!DOCTYPE quiz [<!ENTITY x SYSTEM "{secret.as_uri()}">]><quiz>'
    with pytest.raises(InputError, match="declares XML entities"):
        read(tmp_path, MOODLE_XML.replace("<quiz>", entity).replace("Halves", "&x;"))
    for path in ("../secret.html", str(secret)):
        files = cartridge()
        files["imsmanifest.xml"] = files["imsmanifest.xml"].replace("pages/the%20moon.html", path)
        assert table(read(tmp_path / "in", zipped(files), "c.imscc"), "resources", "text")[0] == (None,)


def test_an_archive_writes_nothing_and_its_links_lead_nowhere(tmp_path):
    (tmp_path / "outside.csv").write_text("learner,resource\n2,b\n")
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        link, escape = tarfile.TarInfo("link.csv"), tarfile.TarInfo("../escaped.csv")
        link.type, link.linkname, escape.size = tarfile.SYMTYPE, str(tmp_path / "outside.csv"), len(EVENTS)
        archive.addfile(link)
        archive.addfile(escape, io.BytesIO(EVENTS.encode()))
    for content in (data.getvalue(), zipped({"../escaped.csv": EVENTS}), zipped({f"{tmp_path}/escaped.csv": EVENTS})):
        assert table(read(tmp_path / "in", content, "archive"), "events", "learner") == [("1",)]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["archive", "in", "outside.csv"]
