shoal_module(ui context.cpp interaction.cpp keyboard.cpp layout.cpp navigation.cpp painter.cpp plugin.cpp text_editor.cpp
             ui.cpp)
