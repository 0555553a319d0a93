"""Write the stored-data fixtures with a released learngraph: python record_fixtures.py OUTPUT_DIRECTORY

`format-1/` was written by commit a2f7395 on Python 3.13, and is never written again. A new format gets a new directory.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import polars as pl
from observations import ADDRESS, BASELINES, FORGOTTEN_LEARNER, collect_lists, collect_model_outputs, count_elements

import learngraph
from learngraph.etl.sample import write_sample

SETTINGS = {
    "plrec": learngraph.PlrecSettings(learngraph.Node2VecSettings(dimension=8, length=20)),
    "transd": learngraph.TransdSettings(dimension=8, epochs=20),
    "lkga": learngraph.LkgaSettings(dimension=8, epochs=2),
    "multiscale": learngraph.MultiscaleSettings(dimension=8, steps=20),
    "gcn": learngraph.GcnSettings(steps=20),
}
SITE = "https://lms.example"
PAGE_TYPE, MESSAGE_TYPE = "http://activitystrea.ms/schema/1.0/page", "http://id.tincanapi.com/activitytype/chat-message"


def build_statement(number, actor, verb, target):
    course = {"id": f"{SITE}/course/1", "definition": {"type": "http://adlnet.gov/expapi/activities/course"}}
    return {
        "id": f"00000000-0000-4000-8000-{number:012}",
        "actor": {"mbox": f"mailto:{actor}"} if "@" in actor else {"account": {"homePage": SITE, "name": actor}},
        "verb": {"id": f"http://adlnet.gov/expapi/verbs/{verb}"},
        "object": target,
        "context": {"contextActivities": {"grouping": [course]}},
        "timestamp": f"2026-03-02T09:{number:02}:00Z",
    }


def build_activity(path, activity_type, title, text=""):
    return {
        "id": f"{SITE}/{path}",
        "definition": {"type": activity_type, "name": {"en": title}, "description": {"en": text}},
    }


def write_inputs(directory):
    """Write a fifth of the sample, and xAPI with an address, a member of staff, a void and a private message."""
    write_sample(directory / "sample")
    for file in (directory / "sample").iterdir():
        table = pl.read_csv(file, infer_schema=False)
        table.filter(pl.col("learner").str.contains("[27]$") if "learner" in table.columns else True).write_csv(file)
    first, second = (build_activity(f"page/{number}", PAGE_TYPE, f"Reading {number}") for number in (1, 2))
    statements = [
        build_statement(1, "x1", "experienced", first),
        build_statement(2, "x1", "experienced", second),
        build_statement(3, ADDRESS, "experienced", first),
        build_statement(4, "x-tutor", "experienced", first),
        build_statement(5, "x1", "sent", build_activity("message/1", MESSAGE_TYPE, "Absence", "CONFIDENTIALTEXT")),
        build_statement(6, ADDRESS, "experienced", second),
    ]
    statements.append(build_statement(7, ADDRESS, "voided", {"objectType": "StatementRef", "id": statements[-1]["id"]}))
    (directory / "statements.json").write_text(json.dumps(statements, indent=1))


def record_fixtures(output_directory, work_directory):
    write_inputs(work_directory)
    output_directory.mkdir()
    shutil.copy(work_directory / "statements.json", output_directory)
    with learngraph.connect(work_directory / "home") as graph:
        try:
            graph.etl(work_directory / "sample")
            graph.etl(work_directory / "statements.json", staff="x-tutor")
            graph.forget(FORGOTTEN_LEARNER)
            expected = {"loaded_counts": count_elements(graph), "baselines": collect_lists(graph, BASELINES)}
            graph.export(output_directory / "tables", "tables")
            graph.embed(device="cpu", **SETTINGS)
            expected |= {"trained_counts": count_elements(graph), "backup": collect_model_outputs(graph)}
            graph.backup(output_directory / "graph.dump")
            snapshot, models = output_directory / "snapshot.zip", output_directory / "models.zip"
            graph.snapshot(snapshot)
            learngraph.train(snapshot, models, device="cpu", seed=1, **SETTINGS)
            expected |= {"summaries": graph.publish(models), "models": collect_model_outputs(graph)}
        finally:
            graph.database.server.stop()
    (output_directory / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        record_fixtures(Path(sys.argv[1]), Path(temporary_directory))
