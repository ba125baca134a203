shoal_glue(physics visual collider_walls.cpp collision_models.cpp glue.cpp level_physics.cpp)
