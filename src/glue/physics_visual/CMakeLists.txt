shoal_glue(physics visual collider_walls.cpp)
