# Fails if one of FILES includes the public header of a module that is not in VISIBLE, or any header of another folder of
# src than MODULE. MODULE may also be a tool or a sample, which has no such folder.
cmake_minimum_required(VERSION 3.25)

# The headers under detail/ that are meant for other modules: utilities, and what one module gives the next to build on.
set(shared_details "^(core/detail/|container/detail/|simd/detail/lanes-inl|jobs/detail/|ecs/detail/parameters)")
set(src ${CMAKE_CURRENT_LIST_DIR}/../src)
foreach(file IN LISTS FILES)
    file(STRINGS ${file} lines REGEX "^ *# *include|Internals::")
    foreach(line IN LISTS lines)
        if(line MATCHES "WorldInternals::" AND NOT MODULE STREQUAL ecs)
            message(FATAL_ERROR "${file}: ${MODULE} may not use the ECS's WorldInternals. Use <shoal/ecs/untyped.hpp>")
        elseif(line MATCHES "include *[<\"]shoal/(([a-z]+)[/.].*)")
            set(header ${CMAKE_MATCH_1})
            set(owner ${CMAKE_MATCH_2})
            if(NOT owner IN_LIST VISIBLE)
                message(FATAL_ERROR "${file}: ${MODULE} does not use shoal::${owner}, but has '${line}'")
            elseif(header MATCHES /detail/ AND NOT owner STREQUAL MODULE AND NOT header MATCHES "${shared_details}")
                message(FATAL_ERROR "${file}: ${MODULE} may not use the details of shoal::${owner}, but has '${line}'")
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
