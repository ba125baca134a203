cmake_minimum_required(VERSION 3.25)
project(bells LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(shoal 1.0 REQUIRED COMPONENTS menus navigation net runner)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE shoal::menus shoal::navigation shoal::net shoal::runner)

set_target_properties(game PROPERTIES OUTPUT_NAME bells RUNTIME_OUTPUT_DIRECTORY bin)
