shoal_module(menus bindings.cpp driver.cpp game_pages.cpp menus.cpp online_page.cpp option_pages.cpp options_file.cpp
                   options_format.cpp slot_pages.cpp)
