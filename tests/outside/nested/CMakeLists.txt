cmake_minimum_required(VERSION 3.25)
project(nested LANGUAGES CXX)

set(BUILD_SHARED_LIBS ON)
add_subdirectory(${SHOAL_FOLDER} shoal)

add_library(weather MODULE weather.cpp)
set_target_properties(weather PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(weather PRIVATE shoal::ecs)

add_executable(game game.cpp)
target_compile_definitions(game PRIVATE WEATHER="$<TARGET_FILE:weather>")
target_link_libraries(game PRIVATE shoal::ecs ${CMAKE_DL_LIBS} ${ALSO})
