shoal_glue(pool debugger pool_table.cpp)
