# How the libraries that cmake/layers.cmake declares are built.

# shoal_check_includes(<target> <its folder in src> <visible modules> <file or glob>...)
#
# Fails the build of a target if one of those files includes a header that is not its to include.
function(shoal_check_includes target own visible)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.includes)
    add_custom_command(
        OUTPUT ${stamp}
        COMMAND ${CMAKE_COMMAND} -DMODULE=${own} "-DVISIBLE=${visible}" "-DFILES=${files}" -P
                ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
        COMMENT "Checking what ${own} includes"
        VERBATIM)
    target_sources(${target} PRIVATE ${stamp})
endfunction()

function(_shoal_add_library name)
    set(target shoal_${name})
    add_library(${target} ${ARGN})
    add_library(shoal::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT SHOAL_INSTALL)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

function(_shoal_use_headers target)
    foreach(library IN LISTS ARGN)
        target_include_directories(${target} SYSTEM PRIVATE
                                   $<TARGET_PROPERTY:${shoal_${library}_target},INTERFACE_INCLUDE_DIRECTORIES>)
    endforeach()
endfunction()

# shoal_module(<name> <source>...)
#
# Makes the library shoal::<name>.
function(shoal_module name)
    set(target shoal_${name})
    _shoal_add_library(${name} ${ARGN})
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH $ORIGIN)
    foreach(used IN LISTS shoal_${name}_uses)
        target_link_libraries(${target} PUBLIC shoal::${used})
    endforeach()
    foreach(library IN LISTS shoal_${name}_links)
        target_link_libraries(${target} PRIVATE ${shoal_${library}_target})
    endforeach()
    foreach(library IN LISTS shoal_${name}_exposes)
        target_link_libraries(${target} PUBLIC ${shoal_${library}_target})
    endforeach()
    _shoal_use_headers(${target} ${shoal_${name}_includes})
    set(public ${PROJECT_SOURCE_DIR}/include/shoal/${name})
    shoal_check_includes(${target} ${name} "${shoal_${name}_visible}" ${ARGN} *.hpp ${public}.hpp ${public}/*.hpp)
endfunction()

# shoal_platform_sources(<module> [POSIX <source>...] [WINDOWS <source>...] [WEB <source>...])
#
# Adds the sources that are for this platform. Those for Windows stay out of a unity build, since its header has macros
# with names such as `near`. WebAssembly takes those for POSIX unless it has its own.
function(shoal_platform_sources module)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "POSIX;WINDOWS;WEB")
    if(WIN32)
        target_sources(shoal_${module} PRIVATE ${arg_WINDOWS})
        set_source_files_properties(${arg_WINDOWS} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    elseif(EMSCRIPTEN AND arg_WEB)
        target_sources(shoal_${module} PRIVATE ${arg_WEB})
    else()
        target_sources(shoal_${module} PRIVATE ${arg_POSIX})
    endif()
endfunction()

# shoal_glue(<feature> <host> <source>...)
#
# Makes the glue between two modules, which the linker puts into a program only if it links both. CMake could not decide
# this itself, since what a target links may not depend on what else it links. So the host names the glue's archive, and
# supplies an empty one as a last resort. The feature supplies the real one, and asks for its SHOAL_DETAIL_GLUE symbol.
# A real archive that the host alone brought would do harm: the linker may take it for a std::string function in it.
function(shoal_glue feature host)
    set(name ${feature}_${host})
    _shoal_add_library(${name} STATIC ${ARGN})
    target_compile_options(shoal_${name} PRIVATE ${SHOAL_COLD_FLAG})
    # It links neither side, or the host would bring the feature.
    target_link_libraries(shoal_${name} PRIVATE shoal::math)
    set(visible ${shoal_${feature}_visible} ${shoal_${host}_visible})
    foreach(module IN LISTS visible)
        _shoal_use_headers(shoal_${name} ${shoal_${module}_exposes})
    endforeach()
    shoal_check_includes(shoal_${name} glue/${name} "${visible}" *.?pp)

    # A project that finds this build folder would put its own build type in place of $<CONFIG>.
    get_property(has_configs GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    set(real ${PROJECT_BINARY_DIR}/glue/${feature})
    if(has_configs)
        string(APPEND real /$<CONFIG>)
    endif()
    set(empty ${PROJECT_BINARY_DIR}/glue/empty)
    set_target_properties(shoal_${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${real} DEBUG_POSTFIX "")
    file(CONFIGURE OUTPUT ${empty}/libshoal_${name}.a CONTENT "!<arch>\n")
    cmake_path(APPEND CMAKE_INSTALL_LIBDIR shoal OUTPUT_VARIABLE installed)
    if(SHOAL_INSTALL)
        install(TARGETS shoal_${name} DESTINATION ${installed}/${feature})
        install(FILES ${empty}/libshoal_${name}.a DESTINATION ${installed}/empty)
    endif()
    if(NOT IS_ABSOLUTE ${installed})
        set(installed $<INSTALL_PREFIX>/${installed})
    endif()

    set_property(TARGET shoal_${feature} APPEND PROPERTY INTERFACE_LINK_LIBRARIES -Wl,--undefined=shoal_glue_${name}
                 "$<BUILD_INTERFACE:-L\"${real}\">" "$<INSTALL_INTERFACE:-L\"${installed}/${feature}\">")
    # As an option, the glue comes before every library, so both sides can supply what it calls.
    target_link_options(shoal_${host} INTERFACE -lshoal_${name})
    if(EMSCRIPTEN)
        # Emscripten keeps the order of all -L options, and CMake puts options before libraries.
        target_link_options(shoal_${feature} INTERFACE "$<BUILD_INTERFACE:-L${real}>"
                            "$<INSTALL_INTERFACE:-L${installed}/${feature}>")
        # Its linker drops the constructors of an object that nothing uses.
        target_link_options(shoal_${feature} INTERFACE LINKER:--export-if-defined=shoal_glue_${name})
        set_property(TARGET shoal_${host} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:-L\"${empty}\">"
                     "$<INSTALL_INTERFACE:-L\"${installed}/empty\">")
    else()
        # The compiler hands its own -L options to the linker first, so the folder of the empty archives is searched last.
        target_link_options(shoal_${host} INTERFACE "$<BUILD_INTERFACE:LINKER:-L${empty}>"
                            "$<INSTALL_INTERFACE:LINKER:-L${installed}/empty>")
    endif()
    set_property(TARGET shoal_${host} APPEND PROPERTY INTERFACE_LINK_DEPENDS
                 $<BUILD_INTERFACE:${real}/libshoal_${name}.a>)
    add_dependencies(shoal_${host} shoal_${name})
endfunction()
