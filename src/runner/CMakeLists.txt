add_compile_options(${SHOAL_COLD_FLAG})

set(screen no_screen.cpp)
if(SHOAL_GRAPHICS)
    set(screen screen.cpp)
endif()
shoal_module(runner game_app.cpp game_loop.cpp instance.cpp paths.cpp program.cpp run.cpp saved_game.cpp ${screen}
             command_line/command.cpp command_line/command_line.cpp command_line/run_flags.cpp
             output/dump.cpp output/json.cpp output/output_checks.cpp output/recording_autosave.cpp
             output/settings_list.cpp output/summary.cpp output/trace.cpp
             process/messages.cpp process/signals.cpp)
target_compile_definitions(shoal_runner PRIVATE SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>)
