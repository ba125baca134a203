add_compile_options(${SHOAL_COLD_FLAG})

shoal_find_libraries(missing fmt json)

# The Python package runs the same scenes as the command.
add_library(sample_program STATIC sample_program.cpp)
target_include_directories(sample_program PUBLIC .)
target_compile_definitions(sample_program PRIVATE SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>)
# With both net and the runner linked, Whales brings `serve` and `join`.
target_link_libraries(sample_program PUBLIC sample_games shoal::animation shoal::audio shoal::hexworld
                      shoal::navigation shoal::net shoal::pool shoal::runner ${shoal_fmt_target})
if(SHOAL_GRAPHICS)
    target_sources(sample_program PRIVATE collider_models.cpp placeholders.cpp)
endif()

add_executable(shoal bake.cpp inspect.cpp main.cpp new_project.cpp)
file(RELATIVE_PATH package_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/shoal)
target_compile_definitions(shoal PRIVATE SHOAL_PACKAGE_FROM_BIN="${package_from_bin}")
target_link_libraries(shoal PRIVATE sample_program ${shoal_json_target})
shoal_check_includes(shoal command "${shoal_modules};debugger;render" *.?pp)
foreach(file CMakeLists.txt README.md main.cpp learning/CMakeLists.txt learning/README.md learning/environment.cpp
             learning/game.cpp learning/game.hpp learning/main.cpp learning/play.py)
    shoal_embed_text(shoal template/${file})
endforeach()
