cmake_minimum_required(VERSION 3.25)
project(my_game LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Name any other module that you use in both places, such as physics, flock, pool or menus.
find_package(shoal 1.0 REQUIRED COMPONENTS runner render)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE shoal::runner shoal::render)

set_target_properties(game PROPERTIES OUTPUT_NAME my_game RUNTIME_OUTPUT_DIRECTORY bin)
# Make this folder for models, pictures and sounds, and find them with asset_path("name").
shoal_assets(game assets)
# For players: cmake --build build --target package_windows, package_linux or package_web.
shoal_packages()
