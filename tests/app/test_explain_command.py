import csv
import io
import json

from support import run


def test_an_explanation_in_each_format(trained):
    resource = trained.recommend("s122")[0].resource
    expected = trained.explain("s122", resource)
    contributions = [each._asdict() for each in expected.contributions]
    table, as_json, as_csv = (
        run(trained, "explain", "s122", resource, "--format", format).stdout for format in ("table", "json", "csv")
    )
    assert json.loads(as_json) == [expected._asdict() | {"contributions": contributions}]
    assert list(csv.DictReader(io.StringIO(as_csv))) == [
        {name: "" if value is None else str(value) for name, value in each.items()} for each in contributions
    ]
    assert table.startswith(f"“{expected.title}” is number 1 for s122 in PY101/2026-spring.")
    assert expected.reason in " ".join(table.split())
    assert all(f"{each.value:+.3f}  {each.signal}" in table for each in expected.contributions)
    assert all(part in table for part in (*expected.paths, expected.query))


def test_notes_stay_out_of_the_result(trained):
    options = "--as-of", "2026-02-23", "--presentation", "2026-spring", "--format", "json"
    done = run(trained, "explain", "s122", trained.recommend("s122")[0].resource, *options)
    assert json.loads(done.stdout)[0]["ranker"] == "blend"
    assert "the model has seen activity up to" in done.stderr
