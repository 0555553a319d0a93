"""Training and recommending on a real Dask scheduler with two worker processes."""

import os
import socket
import threading
import time
from dataclasses import replace

import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from schools import events, quizzing, studying
from support import nearly, run, write

from learngraph import ClusterError, InputError, workers
from learngraph.cypher.models import fetch_model
from learngraph.recommend.remote import Whereabouts


def local_cluster(count, **environment):
    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    return LocalCluster(n_workers=count, threads_per_worker=1, env=environment, silence_logs=50, **quiet)


def kill_a_worker(cluster, marker, at_job):
    """The first to begin so many jobs dies in the middle of it, with no goodbye."""

    class Killer(WorkerPlugin):
        name, begun = "killer", 0

        def transition(self, key, start, finish, **_):
            self.begun += finish == "executing"
            if self.begun == at_job and not marker.exists():
                marker.touch()
                os._exit(9)

    with Client(cluster) as client:
        client.wait_for_workers(2)
        client.register_plugin(Killer())


def six_courses(folder):
    """One is large enough to train the network on."""
    visits = [[(who, f"{n}{what}", when) for who, what, when in studying(4, 42, name=f"{n}l")] for n in range(5)]
    return write(folder, **quizzing(), **{f"events{n}": events(own, f"C{n},") for n, own in enumerate(visits)})


def test_a_cluster_gives_the_same_model_and_lists_even_if_it_loses_a_worker(graph, tmp_path):
    def train(**where):
        summary = graph.embed("default", device="cpu", **where)
        return summary, {name: each.tobytes() for name, each in fetch_model(graph.database, "default").arrays.items()}

    graph.etl(six_courses(tmp_path / "data"))
    model, lists = train(), list(graph.recommend_all(3, reasons=True, revisit=True))
    assert (len(lists), bool(model[1])) == ((60 + 5 * 4) * 3, True)
    with local_cluster(2, NEO4J_PASSWORD=graph.database.settings.password) as cluster:
        address = cluster.scheduler_address
        kill_a_worker(cluster, tmp_path / "in training", at_job=5)
        assert train(scheduler=address) == model
        kill_a_worker(cluster, tmp_path / "in recommending", at_job=2)
        assert list(graph.recommend_all(3, reasons=True, revisit=True, scheduler=address)) == nearly(lists)
        done = run(graph, "recommend", "--all", "-k3", "--revisit", "--format=csv", "--scheduler", address)
    assert [line.split(",")[2] for line in done.stdout.splitlines()[1:]] == [row.resource for row in lists]
    assert {"in training", "in recommending"} < {file.name for file in tmp_path.iterdir()}


def test_a_worker_gets_no_password_and_refuses_another_graph(graph, tmp_path, monkeypatch):
    graph.etl(write(tmp_path, events="learner,resource a,x"))
    sent = Whereabouts.of(graph.database)
    assert sent.settings.password == ""
    monkeypatch.setenv("NEO4J_PASSWORD", graph.database.settings.password)
    sent.open().close()
    for lost in (
        sent._replace(graph="another"),
        sent._replace(settings=replace(sent.settings, uri="", home=tmp_path / "no")),
    ):
        with pytest.raises(ClusterError, match="does not find this graph"):
            lost.open()
    assert not (tmp_path / "no").exists()


def test_a_cluster_that_cannot_work_is_explained_before_anything_is_read(embedded, monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 0.5)
    with local_cluster(0) as cluster, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address, message in {
            cluster.scheduler_address: "has no workers",
            f"tcp://127.0.0.1:{closed.getsockname()[1]}": "No Dask scheduler can be reached",
            "nonsense://127.0.0.1": "No Dask scheduler can be reached",
        }.items():
            with pytest.raises(ClusterError, match=message):
                embedded.embed(scheduler=address)
    with pytest.raises(InputError, match="Only default trains on a cluster"):
        embedded.embed("plrec", scheduler="tcp://127.0.0.1:1")
    assert embedded.database.is_unmade


@pytest.mark.parametrize(("lost", "message"), [("workers", "has no workers"), ("scheduler", "was lost")])
def test_a_cluster_that_is_lost_half_way_is_not_waited_for(monkeypatch, lost, message):
    with local_cluster(1) as cluster, pytest.raises(ClusterError, match=message):  # noqa: PT012, SIM117
        with workers.open_workers(cluster.scheduler_address) as pool:
            monkeypatch.setattr(workers, "PATIENCE", 0.5)
            threading.Timer(0.2, cluster.close if lost == "scheduler" else lambda: cluster.scale(0)).start()
            list(pool.map(time.sleep, [0.5] * 50))


def test_results_come_in_order_and_work_stays_little_ahead_of_the_reader():
    asked = []
    with workers.open_workers(None) as pool:
        results = pool.map(lambda n: -n, (asked.append(n) or n for n in range(100)))
        assert (next(results), len(asked)) == (0, 2 * pool.threads + 1)
        assert list(results) == list(range(-1, -100, -1))
