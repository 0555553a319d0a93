"""The whole job on a synthetic sample, in a home of its own."""

import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from ..etl.sample import FEATURED_LEARNER, write_sample
from ..settings import Settings, cache_folder
from .api import connect
from .data_views import show_load
from .output import Format, say
from .views import show_recommendations, show_server, show_training

EXPLORE = f"MATCH path = (:Learner {{id: '{FEATURED_LEARNER}'}})-->()-[:CONTAINS*0..1]->() RETURN path"


def run_demo(keep_running: bool) -> None:
    home = cache_folder() / "demo"
    with connect(home) as graph, tempfile.TemporaryDirectory() as folder:
        server = graph.database.server
        assert server
        server.is_short_lived = True
        keep_running |= server.process() is not None  # someone is exploring it
        try:
            say("This demo uses a synthetic course and simulated learners. Your own data is not touched.", "")
            write_sample(Path(folder))
            show_load(graph.etl(folder))
            show_training(graph.embed("plrec", "default"))
            say()
            show_recommendations(graph.recommend(FEATURED_LEARNER, k=5), Format.TABLE, reasons=True)
        finally:
            if not keep_running:
                graph.close()
                server.stop()

    program = Path(sys.argv[0])
    command = (
        "learngraph"
        if shutil.which("learngraph") or program.name != "learngraph"
        else shlex.quote(str(program.absolute()))
    )
    in_demo = f"{'NEO4J_URI= ' if Settings().uri else ''}LEARNGRAPH_HOME={shlex.quote(str(home))} {command}"
    if keep_running:
        show_server(server)
    else:
        say(
            "To explore it in Neo4j Browser, start its server, which prints the address and the login:",
            f"  {in_demo} db start",
        )
    say(
        "In Browser, try:",
        f"  {EXPLORE}",
        "Or ask about another learner:",
        f"  {in_demo} recommend s007",
        "Train the other three methods, and compare them all:",
        f"  {in_demo} embed",
        f"  {in_demo} evaluate",
        "When you are done:",
        f"  {in_demo} db stop",
    )
