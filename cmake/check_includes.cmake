# Fails if one of FILES, which belong to MODULE, includes a header of a module that is not in VISIBLE.
cmake_minimum_required(VERSION 3.25)

set(module_include "^#include (<shoal/([a-z]+)[/.]|\"([a-z]+)/)")
foreach(file IN LISTS FILES)
    file(STRINGS ${file} lines REGEX "${module_include}")
    foreach(line IN LISTS lines)
        string(REGEX MATCH "${module_include}" _ "${line}")
        set(included "${CMAKE_MATCH_2}${CMAKE_MATCH_3}")
        if(NOT included IN_LIST VISIBLE AND NOT included STREQUAL glue AND NOT line MATCHES "\\.inc\"")
            message(FATAL_ERROR "${file}: shoal::${MODULE} does not use shoal::${included}, but has '${line}'")
        endif()
    endforeach()
endforeach()
