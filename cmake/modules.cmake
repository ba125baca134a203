# shoal_module(<name> <source>...)
#
# Makes the library shoal::<name>, with what cmake/layers.cmake declares for it. The build fails if it includes the
# header of a module that it does not use.
function(shoal_module name)
    set(target shoal_${name})
    add_library(${target} ${ARGN})
    add_library(shoal::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH $ORIGIN)
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT SHOAL_INSTALL)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    foreach(used IN LISTS shoal_${name}_uses)
        target_link_libraries(${target} PUBLIC shoal::${used})
    endforeach()
    foreach(library IN LISTS shoal_${name}_links)
        target_link_libraries(${target} PRIVATE ${shoal_${library}_target})
    endforeach()
    foreach(library IN LISTS shoal_${name}_includes)
        target_include_directories(${target} SYSTEM PRIVATE
                                   $<TARGET_PROPERTY:${shoal_${library}_target},INTERFACE_INCLUDE_DIRECTORIES>)
    endforeach()

    file(GLOB_RECURSE files CONFIGURE_DEPENDS *.hpp ${PROJECT_SOURCE_DIR}/include/shoal/${name}/*.hpp)
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE sources)
    list(APPEND files ${sources} ${PROJECT_SOURCE_DIR}/include/shoal/${name}.hpp)
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}.layers)
    add_custom_command(
        OUTPUT ${stamp}
        COMMAND ${CMAKE_COMMAND} -DMODULE=${name} "-DVISIBLE=${shoal_${name}_visible}" "-DFILES=${files}" -P
                ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS ${files}
        COMMENT "Checking what shoal::${name} includes"
        VERBATIM)
    target_sources(${target} PRIVATE ${stamp})
endfunction()
