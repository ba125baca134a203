cmake_minimum_required(VERSION 3.25)
project(fetched LANGUAGES CXX)

include(FetchContent)
set(SHOAL_MODULES ecs)
FetchContent_Declare(shoal GIT_REPOSITORY ${SHOAL_URL} GIT_TAG main)
FetchContent_MakeAvailable(shoal)

add_executable(game ../../../examples/jobs.cpp)
target_link_libraries(game PRIVATE shoal::jobs)
