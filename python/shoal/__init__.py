"""Shoal's games as Gymnasium environments, and its worlds as NumPy arrays.

Importing the package registers ``shoal/FindWater-v0``, ``shoal/DigWell-v0``, ``shoal/Danmaku-v0`` and
``shoal/Whales-v0``. The same seed and actions give the same bits on any thread count and machine.
"""

from shoal import _native
from shoal._batch import Snapshot
from shoal._env import Env
from shoal._parallel_env import ParallelEnv
from shoal._vector_env import VectorEnv
from shoal._world import View, World, WorldSnapshot

__version__: str = _native.engine_version
__all__ = ["Env", "ParallelEnv", "Snapshot", "VectorEnv", "View", "World", "WorldSnapshot"]
