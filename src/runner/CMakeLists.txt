add_compile_options(${SHOAL_PROGRAM_FLAGS})

set(screen no_screen.cpp)
if(SHOAL_GRAPHICS)
    set(screen screen.cpp)
endif()
shoal_module(runner dump.cpp exit.cpp flags.cpp game.cpp loop.cpp outputs.cpp paths.cpp recording_keeper.cpp runner.cpp
             saved_game.cpp stage.cpp summary.cpp trace.cpp words.cpp ${screen})
target_compile_definitions(shoal_runner PRIVATE SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>)
