# The README's game as a project of its own, so that its page can be weighed.
cmake_minimum_required(VERSION 3.25)
project(swirl LANGUAGES CXX)

find_package(shoal 1.0 REQUIRED COMPONENTS runner)
add_executable(swirl ../../../examples/swirl.cpp)
target_link_libraries(swirl PRIVATE shoal::runner)
