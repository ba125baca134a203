# With SHOAL_PRECOMPILE, the targets that use the ECS share one precompiled header of it, GLM and the standard library.
# Most of a small source's time goes on reading those. With the value "tests" only the tests, the examples and the
# benchmarks do, so that the header hides no missing #include in the libraries.

function(_shoal_share_header directory)
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    list(FILTER targets EXCLUDE REGEX "_(audio|container|core|jobs|math|simd|spatial|kernels|support|allocations|binary|window|header)$")
    if(SHOAL_PRECOMPILE STREQUAL tests AND NOT directory MATCHES "/(bench|examples|tests)$")
        set(targets "")
    endif()
    foreach(target IN LISTS targets)
        # GCC accepts a header from another level of optimisation, and may then crash.
        get_target_property(options ${target} COMPILE_OPTIONS)
        if(SHOAL_COLD_FLAG AND SHOAL_COLD_FLAG IN_LIST options)
            target_precompile_headers(${target} REUSE_FROM shoal_cold_header)
        else()
            target_precompile_headers(${target} REUSE_FROM shoal_header)
        endif()
    endforeach()
    get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
    foreach(child IN LISTS children)
        _shoal_share_header(${child})
    endforeach()
endfunction()

function(_shoal_add_header name)
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/header.cpp)
    target_link_libraries(${name} PRIVATE shoal::math)
    target_compile_options(${name} PRIVATE ${ARGN} -Wmissing-field-initializers)  # As in a user's build.
    target_precompile_headers(${name} PRIVATE <shoal/ecs.hpp> <shoal/math/vector.hpp> <algorithm> <chrono> <cmath>
                              <filesystem> <functional> <map> <set> <sstream> <thread> <unordered_map> <variant>)
endfunction()

function(_shoal_precompile)
    file(CONFIGURE OUTPUT header.cpp CONTENT "")
    _shoal_add_header(shoal_header)
    if(SHOAL_COLD_FLAG)
        _shoal_add_header(shoal_cold_header ${SHOAL_COLD_FLAG})
        if(SHOAL_TESTS)
            target_precompile_headers(shoal_cold_header PRIVATE <gtest/gtest.h> <fstream>)
        endif()
    endif()
    _shoal_share_header(${PROJECT_SOURCE_DIR})
endfunction()

if(SHOAL_PRECOMPILE)
    # The header serves only sources that agree with it in these, and programs and the users of SDL and
    # GoogleTest would not.
    add_compile_options(-fPIC)
    add_compile_definitions(_REENTRANT $<$<BOOL:${SHOAL_TESTS}>:GTEST_HAS_PTHREAD=1>)
    # GCC collects its garbage from 128 MiB on, and walks the whole header each time. From 1 GiB on, it seldom has to.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
    cmake_language(DEFER CALL _shoal_precompile)
endif()
