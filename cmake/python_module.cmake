# Builds a game into a module for Python. The installed package has this function too.

# shoal_add_python_module(<name> SOURCES <source>... [LINK <library>...] [PACKAGE <package>])
#
# Makes the target <name>, which Python imports from the folder "python" of the build. One of the sources defines
# shoal_catalog(). With a package, it is imported as <package>.<name>. The install component "python" holds it.
function(shoal_add_python_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE" "SOURCES;LINK")
    if(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
        message(FATAL_ERROR "A Python module's name has only letters, digits and '_', unlike '${name}'")
    endif()
    find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
    if(NOT nanobind_ROOT)
        execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                        OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
        if(failed)
            message(FATAL_ERROR "${Python_EXECUTABLE} lacks the package nanobind. Install it there, or name another "
                                "Python with -DPython_EXECUTABLE=")
        endif()
    endif()
    find_package(nanobind 2.12 CONFIG REQUIRED)

    # The binding is compiled for each module, so that a module has one copy of the engine, and of the game's types.
    set(binding ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/python_binding)
    if(NOT EXISTS ${binding})
        set(binding ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../python/binding)
    endif()
    file(GLOB binding_sources CONFIGURE_DEPENDS ${binding}/*.cpp)
    nanobind_add_module(${name} NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN shoal_${name} ${binding_sources} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE shoal::gym ${arg_LINK})
    target_compile_definitions(${name} PRIVATE SHOAL_PYTHON_MODULE=${name})
    target_compile_options(nanobind-static PRIVATE -w)
    set_source_files_properties(${binding_sources} PROPERTIES UNITY_GROUP shoal_binding)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/python/${arg_PACKAGE})
    set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF)

    # The loader would merge the inline variables of two modules, such as their types' registrations, if it saw them.
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.exports)
    file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: PyInit_${name}; local: *; };\n")
    target_link_options(${name} PRIVATE LINKER:--version-script=${exports})
    install(TARGETS ${name} LIBRARY DESTINATION ./${arg_PACKAGE} COMPONENT python EXCLUDE_FROM_ALL)
endfunction()
