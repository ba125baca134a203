shoal_glue(physics hexworld block_terrain.cpp)
