shoal_glue(hexworld debugger blocks_tab.cpp)
