# The Python that scripts/python makes, for building, testing and the examples.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - gymnasium
  - nanobind
  - scikit-build-core
  - ray-default
  - stable-baselines3
  - pytorch-cpu
  - matplotlib-base
  - rich
  - tqdm
  - pytest
  - ruff
  - mypy
