shoal_module(audio mixer.cpp speaker.cpp)
