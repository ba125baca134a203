shoal_module(spatial cell_layout.cpp cell_sort.cpp kernels.cpp neighbor_grid.cpp)
target_link_libraries(shoal_spatial PRIVATE shoal::kernels)
