shoal_glue(net debugger net_tab.cpp)
