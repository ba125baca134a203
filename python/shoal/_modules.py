"""The native modules: the package's own, and those that shoal_add_python_module has built from users' games."""

import importlib
from types import ModuleType

import gymnasium as gym


def register(module: ModuleType) -> None:
    """Registers a native module's environments with Gymnasium. Each such module calls this as it is imported."""
    own_version = (module if module.__name__ == "shoal._native" else find("shoal")).engine_version
    if module.engine_version != own_version:
        raise ImportError(
            f"{module.__name__} was built with Shoal {module.engine_version}, and the package shoal is {own_version}. "
            "Build it again"
        )
    namespace = module.__name__.removesuffix("._native")
    for name, allows_one_agent in module.environments.items():
        if allows_one_agent:
            env_id = f"{namespace}/{name}"
            gym.register(env_id, "shoal:Env", vector_entry_point="shoal:VectorEnv", kwargs={"env_id": env_id})


def find(name: str) -> ModuleType:
    """Imports the native module that is known by a name, such as "shoal"."""
    module = importlib.import_module("shoal._native" if name == "shoal" else name)
    if not hasattr(module, "engine_version"):
        raise ValueError(f"the module {name!r} was not built by shoal_add_python_module")
    return module
