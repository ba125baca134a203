find_package(GTest CONFIG REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_library(test_support OBJECT support/main.cpp)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC shoal::core GTest::gtest)

# It replaces operator new, which hides mismatched deletes from AddressSanitizer: link it only where it is needed.
add_library(test_allocations OBJECT support/allocations.cpp)
target_include_directories(test_allocations PRIVATE .)

# One program for each module, linked with that module alone.
function(shoal_test module)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
    file(GLOB sources CONFIGURE_DEPENDS ${module}/*_test.cpp)
    add_executable(test_${module} ${sources})
    target_link_libraries(test_${module} PRIVATE test_support shoal::${module} ${arg_LINK})
    add_test(NAME ${module} COMMAND test_${module})
endfunction()

add_library(other_binary SHARED ecs/other_binary.cpp)
set_target_properties(other_binary PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(other_binary PRIVATE shoal::ecs)

shoal_test(core)
shoal_test(jobs LINK test_allocations)
shoal_test(math)
shoal_test(simd LINK shoal::kernels)
shoal_test(ecs LINK other_binary)
shoal_test(app)
shoal_test(transform)
shoal_test(pool LINK test_allocations)
shoal_test(spatial)
shoal_test(flock LINK boids_scene test_allocations)
shoal_test(scene LINK shoal::pool)
target_compile_definitions(test_scene PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/scene/samples/")
find_package(nlohmann_json CONFIG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
shoal_test(assets LINK nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF PkgConfig::turbojpeg)
target_compile_definitions(test_assets PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/assets/samples/"
                                               PUBLIC_MODELS="${PROJECT_SOURCE_DIR}/../shared/gltf")
shoal_test(visual LINK crowd_scene)
target_compile_definitions(test_visual PRIVATE TESTS="${CMAKE_CURRENT_SOURCE_DIR}/")
if(SHOAL_GRAPHICS)
    find_package(SDL2 CONFIG REQUIRED)
    shoal_test(render LINK crowd_view SDL2::SDL2 TinyGLTF::TinyGLTF)
    target_compile_definitions(test_render PRIVATE TESTS="${CMAKE_CURRENT_SOURCE_DIR}/"
                                                   PUBLIC_MODELS="${PROJECT_SOURCE_DIR}/../shared/gltf")
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    shoal_test(debugger LINK PkgConfig::imgui)
endif()

# For scripts/fuzz. The tests run the same functions on a fixed set of inputs.
if(SHOAL_SANITIZE MATCHES fuzzer)
    foreach(loader scene save replay gltf model)
        add_executable(fuzz_${loader} support/fuzzer.cpp)
        target_compile_definitions(fuzz_${loader} PRIVATE FUZZED=${loader})
        target_include_directories(fuzz_${loader} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
        target_link_libraries(fuzz_${loader} PRIVATE shoal::assets shoal::pool)
        target_link_options(fuzz_${loader} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()

function(shoal_python_test name script)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "SHOAL=$<TARGET_FILE:shoal>;SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>;CXX=${CMAKE_CXX_COMPILER}")
endfunction()

shoal_python_test(command command/test_run.py)
shoal_python_test(files command/test_files.py)
shoal_python_test(bake command/test_bake.py)
shoal_python_test(crowd command/test_crowd.py)
if(SHOAL_GRAPHICS)
    shoal_python_test(window command/test_window.py)
    shoal_python_test(debugger_window command/test_debugger.py)
endif()
if(NOT SHOAL_SANITIZE)
    shoal_python_test(build build/test_build.py)
endif()

# Mesa never frees a few blocks, and is unloaded before a report could name it and have them suppressed.
if(SHOAL_GRAPHICS)
    set_property(TEST crowd render window debugger debugger_window
                 APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
