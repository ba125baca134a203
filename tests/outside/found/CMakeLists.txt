cmake_minimum_required(VERSION 3.25)
project(found LANGUAGES CXX)

find_package(shoal 1.0 REQUIRED COMPONENTS ecs)

add_executable(game ../../../examples/entities.cpp)
target_link_libraries(game PRIVATE shoal::ecs)

# Whatever the test asks for, to see how that is refused.
if(ALSO)
    find_package(shoal REQUIRED COMPONENTS ${ALSO})
endif()
