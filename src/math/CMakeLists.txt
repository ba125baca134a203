shoal_module(math random.cpp rotation.cpp trig.cpp)
