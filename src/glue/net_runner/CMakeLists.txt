shoal_glue(net runner commands.cpp credentials.cpp hosting.cpp join.cpp serve.cpp)
