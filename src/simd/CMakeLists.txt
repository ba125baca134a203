shoal_module(simd target.cpp)

# Link shoal::kernels to write kernels of your own. The definitions make sure that a one-lane scalar version is built,
# whatever the compiler and its -march.
add_library(shoal_kernels INTERFACE)
add_library(shoal::kernels ALIAS shoal_kernels)
set_target_properties(shoal_kernels PROPERTIES EXPORT_NAME kernels)
target_link_libraries(shoal_kernels INTERFACE shoal::simd ${shoal_highway_target})
set(highway_definitions HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=1)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    # The vectors of SVE have no size, so no array or struct can hold one. Every such processor has NEON too.
    list(APPEND highway_definitions "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
elseif(SHOAL_SANITIZE)
    # Each kernel is the same text for every instruction set, so the scalar and AVX2 versions will do here.
    list(APPEND highway_definitions "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_DL)")
endif()
target_compile_definitions(shoal_kernels INTERFACE ${highway_definitions})
target_compile_definitions(shoal_simd PRIVATE ${highway_definitions})
