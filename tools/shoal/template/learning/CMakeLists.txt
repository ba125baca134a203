cmake_minimum_required(VERSION 3.25)
project(my_game LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(shoal 1.0 REQUIRED COMPONENTS gym render)
add_library(rules OBJECT game.cpp)
target_link_libraries(rules PUBLIC shoal::render shoal::runner)
set_target_properties(rules PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(game main.cpp)
target_link_libraries(game PRIVATE rules)
set_target_properties(game PROPERTIES OUTPUT_NAME my_game RUNTIME_OUTPUT_DIRECTORY bin)

shoal_add_python_module(my_game SOURCES environment.cpp LINK rules)
