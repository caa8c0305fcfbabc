"""Compiles every launch of the GPU back end without a GPU, and prints each one's resources as JSON.

Run as `python tests/compile_kernels.py 90` for the search's kernels, or with `90 cslm` for the CSLM's.
It needs a process of its own, without Triton's interpreter.
"""

import json
import random
import re
import subprocess
import sys
import tempfile

import triton
from plain_cslm import random_network, random_queries
from random_models import random_matches, random_model
from test_search import USUAL
from test_search_lattices import plf, random_lattice
from triton.backends.compiler import GPUTarget

from phrasebeam.inputs import LatticeText
from phrasebeam.kernels.gpu.backend import GpuBackend
from phrasebeam.kernels.gpu.cslm import TILINGS, GpuNetwork
from phrasebeam.kernels.interface import Beam
from phrasebeam.kernels.scoring import scoring_of
from phrasebeam.ragged import Ragged
from phrasebeam.search.decoder import Decoder


class AbsentGpu:
    def __init__(self, capability):
        self.target = GPUTarget("cuda", capability, 32)

    def get_current_target(self):
        return self.target

    def get_current_device(self):
        return 0

    def get_current_stream(self, device):
        return 0


def resources(kernel):
    with tempfile.NamedTemporaryFile(suffix=".cubin") as file:
        file.write(kernel.asm["cubin"])
        file.flush()
        report = subprocess.check_output(
            [triton.knobs.nvidia.cuobjdump.path, "-res-usage", file.name], text=True
        )
    products = sorted(set(re.findall(r"\b(wgmma|mma)\.", kernel.asm["ptx"])))
    return {"name": kernel.name, "shared": kernel.metadata.shared, "products": products} | {
        key: int(size) for key, size in re.findall(r"(REG|STACK|LOCAL):(\d+)", report)
    }


def main(capability, launch):
    triton.runtime.driver.set_active(AbsentGpu(capability))
    compiled, run = {}, triton.JITFunction.run

    def compile_only(self, *arguments, warmup, **options):
        kernel = run(self, *arguments, warmup=True, **options)
        compiled[kernel.hash] = kernel

    triton.JITFunction.run = compile_only
    launch()
    print(json.dumps([resources(kernel) for kernel in compiled.values()]))


def launch_search():
    usual = random_model(0, longest=7, options=25, lms=1, reordering=True, distortion_limit=6, table_limit=20)
    widest = random_model(
        0, longest=2, options=2, lms=3, reordering=False, distortion_limit=63, table_limit=0
    )
    least = random_model(0, longest=1, options=1, lms=0, reordering=False, distortion_limit=0, table_limit=1)
    sentences = Ragged.from_lists([[1, 2, 3] * 5, [2]])
    for model, beam, keep_losers in [
        (usual, Beam(32, 128), False),
        (widest, Beam(5, 20), True),
        (least, Beam(1, 4), False),
    ]:
        GpuBackend(model.model, "cpu").search(sentences, scoring_of(model.model), beam, keep_losers)
    model, reader = usual.model.with_input_features(), LatticeText("plf", False)
    backend = GpuBackend(model, "cpu")
    batch = reader.batch([plf(random_lattice(random.Random(0), 900, 900))], 0)
    lattices, _ = reader.read(batch, Decoder(model, backend, 32), None, 900)
    backend.search(lattices.matches, scoring_of(model), Beam(1, 4), True)
    model = random_model(0, **USUAL | {"more_tables": [(1, 0)]}).model
    GpuBackend(model, "cpu").search(random_matches(model, 0, [30, 30]), scoring_of(model), Beam(3, 12), True)


def launch_cslm():
    for size in TILINGS:
        network = random_network(0, rows=10, context=6, size=size, units=500, words=8192)
        GpuNetwork(network, "cpu").score(random_queries(0, network, 5, 5))


if __name__ == "__main__":
    main(int(sys.argv[1]), launch_cslm if sys.argv[2:] == ["cslm"] else launch_search)
