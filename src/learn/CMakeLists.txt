shoal_module(learn action_space.cpp bounded_fields.cpp observation_space.cpp vector_environment.cpp)
