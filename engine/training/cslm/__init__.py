"""Training a continuous-space LM. Only `fit` and `learner` import torch."""
