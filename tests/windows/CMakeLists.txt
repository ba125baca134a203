# The tests of the modules that need only the standard library, for a toolchain that has no other.
cmake_minimum_required(VERSION 3.25)
project(portable_tests LANGUAGES C CXX)

set(GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's sources")
set(BUILD_GMOCK OFF CACHE BOOL "")
set(SHOAL_MODULES ecs)
set(SHOAL_CHECKS ON)
add_link_options(-static)
add_subdirectory(${GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
add_subdirectory(../.. shoal)

enable_testing()
foreach(module core jobs ecs)
    file(GLOB sources CONFIGURE_DEPENDS ../${module}/*_test.cpp)
    list(FILTER sources EXCLUDE REGEX identity_test)  # It needs a shared library, and Windows has static builds only.
    add_executable(test_${module} ${sources} ../support/main.cpp)
    set_target_properties(test_${module} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    target_include_directories(test_${module} PRIVATE .. ../../src)
    target_compile_options(test_${module} PRIVATE -Og -Wa,-mbig-obj)
    target_link_libraries(test_${module} PRIVATE shoal::${module} gtest)
    add_test(NAME ${module} COMMAND test_${module})
endforeach()
target_sources(test_jobs PRIVATE ../support/allocations.cpp)
