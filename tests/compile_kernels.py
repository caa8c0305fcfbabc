"""Compiles every launch of the GPU back end without a GPU, and prints each one's resources as JSON.

Run as `python tests/compile_kernels.py 90`. It needs a process of its own, without Triton's interpreter.
"""

import json
import re
import subprocess
import sys
import tempfile

import triton
from random_models import random_model
from triton.backends.compiler import GPUTarget

from phrasebeam.kernels.gpu.backend import GpuBackend
from phrasebeam.kernels.interface import Beam
from phrasebeam.kernels.scoring import scoring_of
from phrasebeam.ragged import Ragged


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
    return {"name": kernel.name} | {
        key: int(size) for key, size in re.findall(r"(REG|STACK|LOCAL):(\d+)", report)
    }


def main(capability):
    triton.runtime.driver.set_active(AbsentGpu(capability))
    compiled, run = {}, triton.JITFunction.run

    def compile_only(self, *arguments, warmup, **options):
        kernel = run(self, *arguments, warmup=True, **options)
        compiled[kernel.hash] = kernel

    triton.JITFunction.run = compile_only
    usual = random_model(0, longest=7, options=25, lms=1, reordering=True, distortion_limit=6, table_limit=20)
    widest = random_model(
        0, longest=2, options=2, lms=3, reordering=False, distortion_limit=63, table_limit=0
    )
    least = random_model(0, longest=1, options=1, lms=0, reordering=False, distortion_limit=0, table_limit=1)
    sentences = Ragged.from_lists([[1, 2, 3] * 5, [2]])
    for model, beam, keep_losers in [
        (usual, Beam(32, 128), False),
        (usual, Beam(32, 128), True),
        (widest, Beam(5, 20), True),
        (least, Beam(1, 4), False),
    ]:
        GpuBackend(model.model, "cpu").search(sentences, scoring_of(model.model), beam, keep_losers)
    print(json.dumps([resources(kernel) for kernel in compiled.values()]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
