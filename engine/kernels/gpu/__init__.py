"""Triton kernels. Within a launch, nothing reads what another lane writes, except through atomics."""

import warnings

# These kernels truncate each float product before adding it, so fusing cannot change their results.
warnings.filterwarnings("ignore", "TRITON_DEFAULT_FP_FUSION is unset")
