# Flags for Shoal's own targets. What users' targets inherit is set on shoal::core.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT EMSCRIPTEN)  # WebAssembly would pay for it at each use of a global.
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
                    -Wno-missing-field-initializers)
if(NOT EMSCRIPTEN)
    add_compile_options(-fno-semantic-interposition)
endif()
add_compile_options(-fno-math-errno)  # A square root is then one instruction, with the same bits.
if(SHOAL_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()

if(SHOAL_SANITIZE)
    add_compile_options(-fsanitize=${SHOAL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SHOAL_SANITIZE})
    if(SHOAL_SANITIZE STREQUAL address,undefined)
        # These checks of every pointer take a third of the compile time, and AddressSanitizer finds most of their
        # faults. The presets ubsan and fuzz have them.
        add_compile_options(-fno-sanitize=null,alignment,vptr,object-size,pointer-overflow)
    endif()
endif()

# A unity build compiles the sources of a target as one file. Highway kernels include themselves, so they stay apart.
function(_shoal_prepare_unity directory)
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        set_property(TARGET ${target} PROPERTY UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(*-include)")
        get_target_property(sources ${target} SOURCES)
        list(FILTER sources INCLUDE REGEX "\\.cpp$")
        foreach(source IN LISTS sources)
            cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
            file(STRINGS ${source} is_kernel REGEX "^#include <hwy/foreach_target.h>")
            if(is_kernel)
                set_property(SOURCE ${source} DIRECTORY ${directory} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
            endif()
        endforeach()
    endforeach()
    get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
    foreach(child IN LISTS children)
        _shoal_prepare_unity(${child})
    endforeach()
endfunction()

# It is the default for users too: it takes a fraction of the time, and it is the build that every change is tested in.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
if(CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wunused-const-variable=2>)  # Clang sees none in an included file.
    cmake_language(DEFER CALL _shoal_prepare_unity ${PROJECT_SOURCE_DIR})
endif()
