shoal_module(container file.cpp)
