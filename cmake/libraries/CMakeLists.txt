# Builds the outside libraries from pinned sources, as static ones, for a platform that has no packages of them. The same
# recipe serves every toolchain. Give its build folder to Shoal as SHOAL_LIBRARIES.
#
# Each library is a list of its sources. Their own build systems would spend minutes on probing the toolchain, and build
# encoders and tools that no game needs.
cmake_minimum_required(VERSION 3.25)
project(shoal_libraries LANGUAGES C CXX)

set(DEBIAN_MIRROR "" CACHE STRING "The URL of a Debian archive, which has the sources")
set(DOWNLOADS ${CMAKE_BINARY_DIR}/downloads CACHE PATH "Where the sources are kept. Several toolchains may share it")
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-w -ffp-contract=off)
if(EMSCRIPTEN)
    add_compile_options(-Os)  # A page downloads them, and a tick spends next to no time in them.
endif()

# Downloads, checks and unpacks one source, sets the variable `name` to its folder, and collects its licence.
function(source name path sha256)
    set(home ${DOWNLOADS}/${name}-${sha256})
    if(NOT EXISTS ${home})
        message(STATUS "Fetching ${path}")
        file(DOWNLOAD ${DEBIAN_MIRROR}/pool/main/${path} ${home}.archive EXPECTED_HASH SHA256=${sha256})
        file(ARCHIVE_EXTRACT INPUT ${home}.archive DESTINATION ${home}.part)
        file(GLOB top ${home}.part/*)
        file(RENAME ${top} ${home})
        file(REMOVE_RECURSE ${home}.archive ${home}.part)
    endif()
    set(${name} ${home} PARENT_SCOPE)
    list(TRANSFORM ARGN PREPEND ${home}/)
    file(COPY ${ARGN} DESTINATION ${CMAKE_BINARY_DIR}/licences/${name})
endfunction()

# library(<name in cmake/libraries.cmake> <folder> HEADERS <folder>... [SOURCES <glob>...] [BUT <regex>]
#         [DEFINES <macro>...] [LINKS <library>...])
function(library name folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" BUT "HEADERS;SOURCES;DEFINES;LINKS")
    foreach(paths arg_HEADERS arg_SOURCES)
        list(TRANSFORM ${paths} PREPEND ${folder}/ REGEX "^[^/]")
    endforeach()
    if(arg_SOURCES)
        file(GLOB sources ${arg_SOURCES})
        if(arg_BUT)
            list(FILTER sources EXCLUDE REGEX "${arg_BUT}")
        endif()
        add_library(${name} STATIC ${sources})
        target_include_directories(${name} PUBLIC ${arg_HEADERS})
        target_compile_definitions(${name} PRIVATE ${arg_DEFINES})
        target_link_libraries(${name} PRIVATE ${arg_LINKS})
    else()
        add_library(${name} INTERFACE)
        target_include_directories(${name} INTERFACE ${arg_HEADERS})
    endif()
    export(TARGETS ${name} NAMESPACE shoal_outside:: FILE targets/${name}.cmake)
    set_property(GLOBAL APPEND_STRING PROPERTY includes "include(${CMAKE_BINARY_DIR}/targets/${name}.cmake)\n")
endfunction()

set(made ${CMAKE_BINARY_DIR}/made)
include(sources.cmake)
include(simulation.cmake)
include(presentation.cmake)

if(EMSCRIPTEN)
    foreach(name draco harfbuzz imgui tinygltf)
        target_compile_options(${name} PRIVATE -Oz)
    endforeach()
    target_compile_definitions(sdl PRIVATE SDL_LEAN_AND_MEAN=1)  # No software renderer.
endif()

# A resource counts only if its object is on the linker's command line, so every program is told of it there.
if(WIN32)
    file(CONFIGURE OUTPUT manifest.rc CONTENT "1 24 \"${CMAKE_CURRENT_SOURCE_DIR}/windows.manifest\"\n")
    execute_process(COMMAND ${CMAKE_RC_COMPILER} manifest.rc manifest.o WORKING_DIRECTORY ${CMAKE_BINARY_DIR}
                    COMMAND_ERROR_IS_FATAL ANY)
    set_property(GLOBAL APPEND_STRING PROPERTY includes "add_link_options(\"${CMAKE_BINARY_DIR}/manifest.o\")\n")
endif()

get_property(includes GLOBAL PROPERTY includes)
file(CONFIGURE OUTPUT libraries.cmake CONTENT "${includes}")
