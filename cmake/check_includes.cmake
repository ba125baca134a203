# Fails if one of FILES includes the public header of a module that is not in VISIBLE, or any header of another folder of
# src than MODULE. MODULE may also be a tool or a sample, which has no such folder.
cmake_minimum_required(VERSION 3.25)

set(src ${CMAKE_CURRENT_LIST_DIR}/../src)
foreach(file IN LISTS FILES)
    file(STRINGS ${file} lines REGEX "^ *# *include|Internals::")
    foreach(line IN LISTS lines)
        if(line MATCHES "WorldInternals::" AND NOT MODULE STREQUAL ecs)
            message(FATAL_ERROR "${file}: ${MODULE} may not use the ECS's WorldInternals. Use <shoal/ecs/untyped.hpp>")
        elseif(line MATCHES "include *<shoal/([a-z]+)[/.]")
            if(NOT CMAKE_MATCH_1 IN_LIST VISIBLE)
                message(FATAL_ERROR "${file}: ${MODULE} does not use shoal::${CMAKE_MATCH_1}, but has '${line}'")
            endif()
        elseif(line MATCHES "include *[<\"]([^>\"]+)")
            set(header ${CMAKE_MATCH_1})
            if(header MATCHES "\\.\\./" OR (EXISTS ${src}/${header} AND NOT IS_DIRECTORY ${src}/${header}
                                           AND NOT header MATCHES "^${MODULE}/"))
                message(FATAL_ERROR "${file}: ${MODULE} may not reach into another's sources, but has '${line}'")
            endif()
        endif()
    endforeach()
endforeach()
