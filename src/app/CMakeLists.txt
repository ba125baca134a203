shoal_module(app app.cpp input.cpp players.cpp rewinder.cpp run_hooks.cpp settings.cpp)
