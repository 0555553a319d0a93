"""Quick trials. A scratch server takes longer to start and to plan its queries than every method takes to train."""

from contextlib import contextmanager

import pytest
from support import cleared

from learngraph.cypher.bookkeeping import Load
from learngraph.cypher.push import push_graph
from learngraph.cypher.schema import create_constraints
from learngraph.evaluate import dnn, trial


@contextmanager
def trials_in(host):
    """A trial's past replaces all that the graph `host` held, and `dnn` trains only briefly."""

    @contextmanager
    def holding(_, past):
        database, load = cleared(host).database, Load([], "")
        create_constraints(database)
        load.begin(database)
        push_graph(database, past, is_new=True)
        database.run_transaction(load.finish)
        yield database

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trial, "scratch_database", holding)
        patch.setattr(dnn, "EPOCHS", 1)
        yield
