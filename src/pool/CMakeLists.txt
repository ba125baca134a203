shoal_module(pool plugin.cpp pool.cpp prefetch.cpp stock.cpp)
