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
if(SHOAL_GRAPHICS)
    shoal_test(render)
endif()

function(shoal_python_test name script)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "SHOAL=$<TARGET_FILE:shoal>;SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>;CXX=${CMAKE_CXX_COMPILER}")
endfunction()

shoal_python_test(command command/test_run.py)
if(SHOAL_GRAPHICS)
    shoal_python_test(window command/test_window.py)
endif()
if(NOT SHOAL_SANITIZE)
    shoal_python_test(build build/test_build.py)
endif()

# Mesa never frees a few blocks, and is unloaded before a report could name it and have them suppressed.
if(SHOAL_GRAPHICS)
    set_property(TEST render window APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
