"""What makes a trainer fit for a GPU. Without one, the calls that would wait for it are counted instead."""

import warnings
from collections import Counter
from contextlib import contextmanager

import numpy as np
import pytest
import torch
from devices import needs_cuda, on_each_device
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from learngraph import GcnSettings, InputError, LkgaSettings, MultiscaleSettings, Node2VecSettings, TransdSettings
from learngraph.embed import skipgram, word2vec
from learngraph.embed.default.examples import Examples
from learngraph.embed.default.fitting import fit_network
from learngraph.embed.default.shortlist import Shortlist
from learngraph.embed.device import fit_batch, seeded, within_memory
from learngraph.embed.gcn import fitting as gcn
from learngraph.embed.gcn.attempts import Attempts
from learngraph.embed.gcn.histories import Histories
from learngraph.embed.gcn.rasch import Rasch
from learngraph.embed.lkga.data import Clicks
from learngraph.embed.lkga.fitting import Trainer
from learngraph.embed.multiscale import data as multiscale_data
from learngraph.embed.multiscale import fitting as multiscale
from learngraph.embed.multiscale.descriptions import Description
from learngraph.embed.multiscale.model import MultiscaleModel
from learngraph.embed.multiscale.vocabulary import Vocabulary
from learngraph.embed.options import Training
from learngraph.embed.plrec import node2vec
from learngraph.embed.table import Table
from learngraph.embed.transd import examples as transd_examples
from learngraph.embed.transd import fitting as transd
from learngraph.embed.triples import Triples
from learngraph.ontology.schema import DAY

RANDOM = np.random.default_rng(0)
PAIRS = np.unique(RANDOM.integers([60, 20], size=(600, 2)), axis=0)
TRIPLES = Triples(np.column_stack([PAIRS[:, 1], PAIRS[:, 0] % 3, PAIRS[:, 0]]), 60, 3)
ATTEMPTS = Attempts(*PAIRS.T, np.arange(len(PAIRS)) * DAY, RANDOM.integers(2, size=len(PAIRS)) * 1.0, 60)
RASCH = Rasch.fit(ATTEMPTS, np.full(20, np.nan))
TEXTS, LINKS = RANDOM.random((20, 4), np.float32), np.array([[0, 1], [1, 2], [5, 9]])


class AsOnAGpu(TorchFunctionMode):
    """Takes a trainer down the path that it has for a GPU, and notes what it reads back."""

    def __init__(self, waits):
        super().__init__()
        self.waits = waits

    def __torch_function__(self, function, types, args=(), kwargs=None):
        if function.__name__ in ("cpu", "numpy", "tolist", "__array__"):
            self.waits[function.__name__] += 1
        return False if function == torch.Tensor.is_cpu.__get__ else function(*args, **kwargs or {})


class Watcher(TorchDispatchMode):
    """Notes what comes from the host, and each result whose value or shape the host has to be told."""

    def __init__(self, waits):
        super().__init__()
        self.waits = waits

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        name, is_read = (
            str(operator),
            {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & {*operator.tags},
        )
        if name.startswith(("aten.index.", "aten.index_put")):
            is_read = any(each is not None and each.dtype == torch.bool for each in args[1])
        if is_read or "lift_fresh" in name:
            self.waits[name] += 1
        return operator(*args, **kwargs or {})


@contextmanager
def counting_waits(device):
    waits = Counter()
    if device == "cpu":
        with AsOnAGpu(waits), Watcher(waits):
            yield waits
        return
    with warnings.catch_warnings(record=True, action="always") as caught:
        torch.cuda.set_sync_debug_mode("warn")
        try:
            yield waits
        finally:
            torch.cuda.set_sync_debug_mode("default")
    waits.update(f"{each.filename}:{each.lineno}" for each in caught if "synchronizing" in str(each.message))


def of_node2vec(device, effort):
    settings = Node2VecSettings(dimension=4, length=4, window=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(node2vec, "MIN_BATCH_SIZE", 1024 // effort)
        node2vec.node2vec(PAIRS[:, 0], 60 + PAIRS[:, 1], np.ones(len(PAIRS)), 80, settings, 0, device)


def of_word2vec(device, effort):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(word2vec, "MIN_STEP_COUNT", effort)
        word2vec.train_word2vec([["a", "b", "c"]], 4, 0, device)


def of_transd(device, effort):
    transd.train_transd(TRIPLES, TransdSettings(epochs=effort), np.random.default_rng(0), torch.device(device))


def of_gcn(device, effort):
    gcn.fit(ATTEMPTS, RASCH, TEXTS, LINKS, Training(device, gcn=GcnSettings(steps=effort)))


def of_lkga(device, effort):
    clicks = Clicks(60, 20, PAIRS, np.zeros(60, bool), np.column_stack([np.zeros(20, int), np.arange(20)]), TRIPLES)
    trainer = Trainer(clicks, LkgaSettings(dimension=4, batch=120 // effort), 0, torch.device(device))
    for batch in trainer.draw_round():
        trainer.descend(batch)


def of_multiscale(device, effort):
    resources, learners = [Description(f"r{n}", "a") for n in range(6)], [{"region": ["north"]}]
    vocabularies = map(Vocabulary.of, (learners, [each.attributes() for each in resources]))
    model = MultiscaleModel(MultiscaleSettings(4), *vocabularies, ["title"], ["a"], np.eye(1))
    model.network.to(device)
    histories = multiscale_data.Histories(np.arange(1), np.arange(6), np.arange(6), np.array([6]))
    multiscale.fit(model.network, [model.run(histories, learners, resources)], effort)


def of_default(device, effort):
    values, hits = np.random.default_rng(0).random((9, 4, 1), np.float32), np.eye(4, dtype=bool)[np.arange(9) % 4]
    lists = Shortlist(np.tile(np.arange(4), (9, 1)), np.full((9, 4), 0.25, np.float32), values, ["trend.a"])
    examples = Examples(lists, np.array([""] * 4), hits, hits.sum(axis=1), np.arange(9), {})
    fit_network([examples], effort, (), 0, torch.device(device))


@on_each_device
@pytest.mark.parametrize("train", [of_node2vec, of_word2vec, of_transd, of_gcn, of_lkga, of_multiscale, of_default])
def test_more_steps_take_no_more_transfers_or_waits(train, device):
    def waits(effort):
        with counting_waits(device) as found:
            train(device, effort)
        return found

    train(device, 2)
    assert waits(2) == waits(5) != Counter()


@on_each_device
@pytest.mark.parametrize("wait", [lambda x: x.sum().item(), torch.unique, lambda x: x[x > 0], torch.Tensor.tolist])
def test_a_wait_is_noticed(wait, device):
    with counting_waits(device) as waits:
        wait(torch.ones(3, device=device))
    assert waits


def transd_step(device):
    rng = np.random.default_rng(0)
    tables = [
        Table(torch.tensor(rng.normal(size=(rows, 8)) / 4, dtype=torch.float32, device=device)) for rows in (60, 3)
    ]
    for table in tables:
        table.vectors.clamp_(-0.5, 0.5)
    [batch] = transd_examples.Examples(TRIPLES, torch.Generator().manual_seed(0)).draw(1000)
    transd.descend(*tables, transd_examples.Batch(*(each.to(device) for each in batch)), margin=0.1, rate=0.5)
    return [table.vectors for table in tables]


def node2vec_step(device):
    rng = np.random.default_rng(0)
    table = Table(torch.tensor(rng.normal(size=(30, 8)), dtype=torch.float32, device=device))
    batch = torch.tensor(rng.integers(30, size=(50, 6 + skipgram.NOISE_COUNT)), device=device)
    table.descend(
        batch, skipgram.Loss(6, 3, 5, torch.device(device)).compute_gradients(table[batch[:, :6]], table[batch])[1], 1
    )
    return table.vectors


def gcn_step(device):
    with seeded(0, torch.device("cpu")):
        network = gcn.Network(TEXTS, LINKS)
        for weight in network.parameters():
            torch.nn.init.normal_(weight, std=0.3)
    batch = gcn.on_device(Histories.of(ATTEMPTS, RASCH), torch.device(device))
    return torch.autograd.grad(gcn.loss(network.to(device), batch, 1 + batch.counts // 2), list(network.parameters()))


@needs_cuda
@pytest.mark.parametrize("step", [transd_step, node2vec_step, gcn_step])
def test_a_step_on_cuda_is_the_step_on_cpu(step):
    torch.testing.assert_close(step("cuda"), step("cpu"), check_device=False, atol=1e-4, rtol=1e-3)


def test_leaving_out_the_triples_that_keep_the_margin_changes_nothing():
    with AsOnAGpu(Counter()):
        whole = transd_step("cpu")
    torch.testing.assert_close(transd_step("cpu"), whole)


@pytest.mark.parametrize(
    ("free", "most", "size"), [(10**9, 0, 256), (10**9, 4096, 4096), (100_000, 4096, 50), (0, 0, 1)]
)
def test_a_batch_takes_up_to_half_of_a_gpus_free_memory(monkeypatch, free, most, size):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (free, 10**10))
    for held in ("memory_reserved", "memory_allocated"):
        monkeypatch.setattr(torch.cuda, held, lambda _: 0)
    assert [fit_batch(torch.device(name), 256, 1000, most) for name in ("cuda", "cpu")] == [size, 256]


@on_each_device
def test_only_a_full_gpu_is_called_that(device):
    expected = pytest.raises(InputError, match="too little free memory for lkga")
    with expected if device == "cuda" else pytest.raises(RuntimeError), within_memory("lkga"):
        torch.empty(2**58, device=device)
