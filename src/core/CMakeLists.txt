shoal_module(core check.cpp cow_vector.cpp flat_fields.cpp float_mode.cpp glue.cpp input_file.cpp loan_ledger.cpp open_file.cpp
             output_file.cpp pages.cpp program_files.cpp read_log.cpp reflect.cpp suggest.cpp text.cpp type_info.cpp type_registry.cpp
             value_array.cpp warning.cpp)
shoal_platform_sources(core POSIX platform/posix.cpp WINDOWS platform/windows.cpp WEB platform/web.cpp)
target_include_directories(shoal_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(shoal_core PUBLIC cxx_std_20)
# A fused multiply-add rounds once where a multiply and an add round twice, and not every processor has one.
target_compile_options(shoal_core PUBLIC -ffp-contract=off)

# The headers must agree with the library, whatever the build type of a project that finds it.
if(CMAKE_CONFIGURATION_TYPES)
    set(is_debug $<CONFIG:Debug>)
else()
    string(TOLOWER "${CMAKE_BUILD_TYPE}" build_type)
    string(COMPARE EQUAL "${build_type}" debug is_debug)
endif()
target_compile_definitions(shoal_core PUBLIC SHOAL_CHECKS=$<OR:${is_debug},$<BOOL:${SHOAL_CHECKS}>>)
