add_compile_options(${SHOAL_PROGRAM_FLAGS})

find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(shoal bake.cpp command_line.cpp hosting.cpp inspect.cpp join.cpp main.cpp new_project.cpp online.cpp
                     plugins.cpp run.cpp world_command.cpp)
target_include_directories(shoal PRIVATE ${PROJECT_SOURCE_DIR}/src)
file(RELATIVE_PATH package_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/shoal)
target_compile_definitions(shoal PRIVATE SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>
                                         SHOAL_PACKAGE_FROM_BIN="${package_from_bin}")
target_link_libraries(shoal PRIVATE sample_games shoal::physics shoal::pool shoal::runner fmt::fmt
                      nlohmann_json::nlohmann_json)
foreach(file CMakeLists.txt README.md main.cpp)
    shoal_embed_text(shoal template/${file})
endforeach()
if(SHOAL_GRAPHICS)
    target_sources(shoal PRIVATE stand_ins.cpp)
endif()
