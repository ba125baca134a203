shoal_module(math random.cpp rotation.cpp trig.cpp)
target_link_libraries(shoal_math PUBLIC glm::glm)
