# With SHOAL_PRECOMPILE, the targets that use the ECS share a precompiled header of it, GLM and the standard library.
# Most of a small source's time goes on reading those. With the value "lean" the header has only the ECS and GLM, which
# those targets include anyway, so that it hides no missing #include. A larger header is slower to use.

function(_shoal_share_header directory)
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    list(FILTER targets EXCLUDE REGEX "_(container|core|jobs|math|simd|spatial|kernels|support|allocations|binary|window|header|peer)$")
    list(FILTER targets EXCLUDE REGEX "^(nanobind-static|_native)$")
    if(SHOAL_PRECOMPILE STREQUAL lean)
        list(REMOVE_ITEM targets shoal_ecs shoal_app)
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
    target_precompile_headers(${name} PRIVATE <shoal/ecs.hpp> <shoal/math/vector.hpp>)
    if(NOT SHOAL_PRECOMPILE STREQUAL lean)
        target_precompile_headers(${name} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <set>
                                  <sstream> <thread> <unordered_map> <variant>)
    endif()
endfunction()

function(_shoal_precompile)
    file(CONFIGURE OUTPUT header.cpp CONTENT "")
    _shoal_add_header(shoal_header)
    if(SHOAL_COLD_FLAG)
        _shoal_add_header(shoal_cold_header ${SHOAL_COLD_FLAG})
    endif()
    _shoal_share_header(${PROJECT_SOURCE_DIR})
endfunction()

if(SHOAL_PRECOMPILE)
    # The header serves only sources that agree with it in these, and programs and SDL's users would not.
    add_compile_options(-fPIC)
    add_compile_definitions(_REENTRANT)
    # GCC collects its garbage from 128 MiB on, and walks the whole header each time. From 1 GiB on, it seldom has to.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
    cmake_language(DEFER CALL _shoal_precompile)
endif()
