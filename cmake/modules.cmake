# shoal_module(<name> SOURCES ... [USES <module>...] [PRIVATE <outside library>...])
#
# Makes the library shoal::<name> from src/<name>. Configuration fails if it uses a module that is not on an earlier
# layer, and the build fails if it includes the header of a module that it does not use.

set(SHOAL_LAYERS "core" "jobs math simd audio" "ecs" "app" "transform spatial pool" "scene flock physics hexworld"
                 "assets" "visual" "render net" "debugger")

function(_shoal_layer_of module result)
    set(layer 0)
    foreach(row IN LISTS SHOAL_LAYERS)
        if(" ${row} " MATCHES " ${module} ")
            set(${result} ${layer} PARENT_SCOPE)
            return()
        endif()
        math(EXPR layer "${layer} + 1")
    endforeach()
    message(FATAL_ERROR "The module '${module}' has no place in SHOAL_LAYERS (cmake/modules.cmake)")
endfunction()

function(shoal_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PRIVATE")
    list(TRANSFORM arg_SOURCES PREPEND ${name}/)
    add_library(shoal_${name} ${arg_SOURCES})
    add_library(shoal::${name} ALIAS shoal_${name})
    target_include_directories(shoal_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(shoal_${name} PRIVATE ${arg_PRIVATE})

    _shoal_layer_of(${name} own_layer)
    set(visible ${name})
    foreach(used IN LISTS arg_USES)
        _shoal_layer_of(${used} used_layer)
        if(NOT used_layer LESS own_layer)
            message(FATAL_ERROR "shoal::${name} may not use shoal::${used}: it is not on an earlier layer")
        endif()
        target_link_libraries(shoal_${name} PUBLIC shoal::${used})
        get_target_property(inherited shoal_${used} SHOAL_VISIBLE_MODULES)
        list(APPEND visible ${inherited})
    endforeach()
    list(REMOVE_DUPLICATES visible)
    set_target_properties(shoal_${name} PROPERTIES SHOAL_VISIBLE_MODULES "${visible}")

    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*pp
         ${PROJECT_SOURCE_DIR}/include/shoal/${name}/*pp)
    list(APPEND files ${PROJECT_SOURCE_DIR}/include/shoal/${name}.hpp)
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}.layers)
    add_custom_command(
        OUTPUT ${stamp}
        COMMAND ${CMAKE_COMMAND} -DMODULE=${name} "-DVISIBLE=${visible}" "-DFILES=${files}" -P
                ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS ${files}
        COMMENT "Checking what shoal::${name} includes"
        VERBATIM)
    target_sources(shoal_${name} PRIVATE ${stamp})
endfunction()
