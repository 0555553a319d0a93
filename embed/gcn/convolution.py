"""Graph convolution of many learners' features over the one exercise graph."""

import warnings
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

with warnings.catch_warnings(action="ignore"):  # it calls torch.jit.script, which torch has deprecated
    from torch_geometric.nn import Linear
    from torch_geometric.nn.conv.gcn_conv import gcn_norm
    from torch_geometric.utils import to_undirected


def normalised_adjacency(links: np.ndarray, nodes: int) -> Tensor:
    """Â = D^-½ (A + I) D^-½, sparse, where D holds the row sums of A + I (Kipf and Welling 2017)."""
    edges = to_undirected(torch.as_tensor(links.T, dtype=torch.long), num_nodes=nodes)
    edges, weights = cast(tuple[Tensor, Tensor], gcn_norm(edges, num_nodes=nodes))
    with warnings.catch_warnings(action="ignore"):  # that CSR is in beta
        return torch.sparse_coo_tensor(edges, weights, (nodes, nodes), check_invariants=True).to_sparse_csr()


class _SymmetricProduct(torch.autograd.Function):
    """Â is its own transpose. Torch would work that out in each step, and wait for the GPU to do it."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, x: Tensor) -> Tensor:
        ctx.matrix = matrix
        return matrix @ x

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, ctx.matrix @ gradients[0]


class Convolution(nn.Module):
    """Â X W + b for every learner at once, where X has the shape (exercises, learners, features).

    It has the parameters of torch-geometric's `GCNConv`, but takes one sparse product where that would copy every
    learner's features along every edge. `GCNConv` of torch-geometric 2.8 also cannot be constructed on Python 3.15.
    """

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.lin = Linear(inputs, outputs, bias=False, weight_initializer="glorot")

    def forward(self, x: Tensor, adjacency: Tensor) -> Tensor:
        x = self.lin(x)
        return cast(Tensor, _SymmetricProduct.apply(adjacency, x.flatten(1))).view_as(x) + self.bias
