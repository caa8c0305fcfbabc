"""Choosing a back end."""

import ctypes
import importlib.util
import logging
import re

from ..errors import InputError
from ..model.cslm import Network
from ..model.model import Model
from .cpu.backend import CpuBackend
from .interface import Backend
from .networks import NetworkBackend

log = logging.getLogger(__name__)


def choose_device(device: str) -> str:
    """From auto, cpu, cuda, cuda:N or a list such as cuda:0,cuda:1 to what works: cpu, or cuda:N,..."""
    device = device.replace(" ", "").lower()
    if not re.fullmatch(r"auto|cpu|cuda|cuda:\d+(,(cuda:)?\d+)*", device):
        raise InputError(
            f"there is no device {device!r}; choose auto, cpu, cuda, or GPUs such as cuda:0,cuda:1"
        )
    if device == "cpu" or (device == "auto" and not _has_driver()):
        return "cpu"
    indices = [int(index) for index in re.findall(r"\d+", device)] or [0]
    if problem := next(filter(None, map(_gpu_problem, indices)), None):
        if device != "auto":
            raise InputError(f"cannot use {device}: {problem}, or choose the device cpu")
        log.info(f"Using the CPU, because {problem}.")
        return "cpu"
    return ",".join(f"cuda:{index}" for index in indices)


def open_backend(model: Model, device: str) -> Backend:
    if (device := choose_device(device)) == "cpu":
        return CpuBackend(model)
    from .gpu.backend import GpuBackend

    return GpuBackend(model, device)


def open_network(network: Network, device: str) -> NetworkBackend:
    if device == "cpu":
        from .cpu.cslm import CpuNetwork

        return CpuNetwork(network)
    from .gpu.cslm import GpuNetwork

    return GpuNetwork(network, device)


def _has_driver() -> bool:
    """Asked first, because importing torch takes longer than translating a page."""
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


def _gpu_problem(index: int) -> str | None:
    if not _has_driver():
        return "no NVIDIA GPU answers; check `nvidia-smi`"
    import torch

    if not torch.cuda.is_available():
        return "this torch does not work with the GPU; install a CUDA build of it"
    if index >= torch.cuda.device_count():
        return f"the GPUs are numbered from 0 to {torch.cuda.device_count() - 1}"
    if torch.cuda.get_device_capability(index) < (8, 0):
        return "the GPU is older than Triton allows; it needs compute capability 8.0"
    if importlib.util.find_spec("triton") is None:
        return "Triton is missing; install it"
    return None
