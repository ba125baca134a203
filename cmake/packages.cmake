# Makes a game's packages for players. The installed package has this function too.

# shoal_packages()
#
# Adds the targets package_windows, package_linux and package_web, each of which runs scripts/package on this project.
function(shoal_packages)
    get_property(source GLOBAL PROPERTY SHOAL_SOURCE_FOLDER)
    get_property(installed GLOBAL PROPERTY SHOAL_INSTALLED_PACKAGE)
    foreach(platform windows linux web)
        add_custom_target(package_${platform} USES_TERMINAL VERBATIM
                          COMMAND ${CMAKE_COMMAND} -E env shoal_DIR=${installed}
                                  ${source}/scripts/package ${platform} ${PROJECT_SOURCE_DIR})
    endforeach()
endfunction()
