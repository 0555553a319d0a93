"""Where a trainer runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from ..errors import InputError

if TYPE_CHECKING:
    import numpy as np
    import torch

DeviceName = Literal["auto", "cpu", "cuda"]
TORCH_SEEDS = 2**64
BATCH_SHARE = 0.5
"""Of the free memory: what an example needs is only an estimate."""


def pick_device(name: DeviceName | str) -> "torch.device":
    """The device of that name; `auto` is a CUDA GPU where there is one, and the CPU otherwise."""
    import torch  # Here, so that the command line can read `DeviceName` without waiting for torch.

    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name not in ("cpu", "cuda"):
        raise InputError(f"There is no device called {name!r}. Choose auto, cpu or cuda.")
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA GPU on this machine. Choose the device cpu, or auto.")
    return torch.device(name)


@contextmanager
def seeded(seed: int, device: "torch.device") -> Iterator[None]:
    """Leaves the caller's random numbers as they were."""
    import torch

    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        seed_with = torch.manual_seed if device.type == "cuda" else torch.default_generator.manual_seed
        seed_with(seed % TORCH_SEEDS)
        yield


def seeded_generator(seed: int, device: "torch.device | str") -> "torch.Generator":
    import torch

    return torch.Generator(device).manual_seed(seed % TORCH_SEEDS)


def generator_on(device: "torch.device", rng: "np.random.Generator") -> "torch.Generator":
    return seeded_generator(int(rng.integers(2**63)), device)


def fit_batch(device: "torch.device", usual: int, bytes_each: int, most: int = 0) -> int:
    """How many examples a step takes. On a GPU that is what its free memory holds, up to `usual` or to `most`."""
    import torch

    if device.type != "cuda":
        return usual
    free = torch.cuda.mem_get_info(device)[0] + torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return max(1, min(max(usual, most), int(free * BATCH_SHARE) // bytes_each))


@contextmanager
def within_memory(model: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        import torch

        if isinstance(error, torch.OutOfMemoryError):
            raise InputError(f"The GPU has too little free memory for {model}. Choose the device cpu.") from None
        raise
