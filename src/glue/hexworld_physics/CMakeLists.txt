shoal_glue(hexworld physics block_terrain.cpp)
