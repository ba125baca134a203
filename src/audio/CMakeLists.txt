add_compile_options(${SHOAL_COLD_FLAG})

shoal_module(audio mixer.cpp speaker.cpp)
