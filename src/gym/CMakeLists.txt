shoal_module(gym archive.cpp game_task.cpp game_world.cpp simulation.cpp viewer.cpp)
