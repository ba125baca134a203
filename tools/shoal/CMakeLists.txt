add_compile_options(${SHOAL_PROGRAM_FLAGS})

find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(shoal bake.cpp command_line.cpp dump.cpp hosting.cpp inspect.cpp join.cpp loop.cpp main.cpp
                     microworld.cpp online.cpp outputs.cpp plugins.cpp recording_keeper.cpp run.cpp run_parser.cpp
                     stage.cpp summary.cpp trace.cpp)
target_compile_definitions(shoal PRIVATE SHOAL_VERSION="${PROJECT_VERSION}" SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>)
target_link_libraries(shoal PRIVATE boids_scene crowd_scene danmaku_scene microworld_scene whales_online shoal::physics
                      shoal::pool CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
if(SHOAL_GRAPHICS)
    target_sources(shoal PRIVATE screen.cpp stand_ins.cpp)
    target_link_libraries(shoal PRIVATE boids_view crowd_view danmaku_view microworld_view whales_view shoal::debugger)
else()
    target_sources(shoal PRIVATE no_screen.cpp)
endif()
