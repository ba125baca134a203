add_compile_options(${SHOAL_COLD_FLAG})

find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(shoal bake.cpp inspect.cpp main.cpp new_project.cpp scene_plugins.cpp)
file(RELATIVE_PATH package_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/shoal)
target_compile_definitions(shoal PRIVATE SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>
                                         SHOAL_PACKAGE_FROM_BIN="${package_from_bin}")
# With both net and the runner linked, Whales brings `serve` and `join`.
target_link_libraries(shoal PRIVATE sample_games shoal::hexworld shoal::navigation shoal::net shoal::physics shoal::pool
                      shoal::runner fmt::fmt nlohmann_json::nlohmann_json)
shoal_check_includes(shoal command "${shoal_modules};audio;debugger;render" *.?pp)
foreach(file CMakeLists.txt README.md main.cpp)
    shoal_embed_text(shoal template/${file})
endforeach()
if(SHOAL_GRAPHICS)
    target_sources(shoal PRIVATE collider_models.cpp placeholders.cpp)
endif()
