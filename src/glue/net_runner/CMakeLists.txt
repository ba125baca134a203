shoal_glue(net runner client_run.cpp commands.cpp credentials.cpp hosting.cpp join.cpp serve.cpp server_thread.cpp)
