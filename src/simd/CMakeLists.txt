shoal_module(simd target.cpp)

# Link shoal::kernels to write kernels of your own. The definitions make sure that a one-lane scalar version is built,
# whatever the compiler and its -march.
add_library(shoal_kernels INTERFACE)
add_library(shoal::kernels ALIAS shoal_kernels)
set_target_properties(shoal_kernels PROPERTIES EXPORT_NAME kernels)
target_link_libraries(shoal_kernels INTERFACE shoal::simd hwy::hwy)
set(highway_definitions HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=1)
target_compile_definitions(shoal_kernels INTERFACE ${highway_definitions})
target_compile_definitions(shoal_simd PRIVATE ${highway_definitions})
