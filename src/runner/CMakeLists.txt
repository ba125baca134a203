add_compile_options(${SHOAL_PROGRAM_FLAGS})

shoal_module(runner dump.cpp exit.cpp flags.cpp game.cpp loop.cpp outputs.cpp paths.cpp recording_keeper.cpp runner.cpp
             stage.cpp summary.cpp trace.cpp words.cpp)
target_compile_definitions(shoal_runner PRIVATE SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>)
if(SHOAL_GRAPHICS)
    target_sources(shoal_runner PRIVATE screen.cpp)
else()
    target_sources(shoal_runner PRIVATE no_screen.cpp)
endif()
