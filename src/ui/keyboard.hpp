#pragma once

#include "ui/interaction.hpp"

namespace shoal::detail::ui {

/// Declares the on-screen keyboard, with which a gamepad types ASCII.
void show_keyboard(Ui& ui, Editing& editing, Window& window);

}  // namespace shoal::detail::ui
