shoal_module(pool plugin.cpp pool.cpp pool_state.cpp prefetch.cpp)
