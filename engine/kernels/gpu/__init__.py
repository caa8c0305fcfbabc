"""Triton kernels.

No program reads what another writes in the same launch, except through atomics. Within a program, a barrier
stands between a lane's write and another's read. The interpreter cannot show a missing one; a GPU can.
"""

import warnings

# These kernels truncate each float product before adding it, so fusing cannot change their results.
warnings.filterwarnings("ignore", "TRITON_DEFAULT_FP_FUSION is unset")
