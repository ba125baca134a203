shoal_module(app app.cpp input.cpp rewinder.cpp settings.cpp)
