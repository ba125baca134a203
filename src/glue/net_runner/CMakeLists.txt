shoal_glue(net runner client_run.cpp commands.cpp credentials.cpp hosting.cpp join.cpp serve.cpp)
target_compile_definitions(shoal_net_runner PRIVATE SHOAL_GRAPHICS=$<BOOL:${SHOAL_GRAPHICS}>)
