#pragma once

#include <shoal/menus/bindings.hpp>
#include <shoal/ui/ui.hpp>

namespace shoal::detail::menus {

inline DeviceKind device_of(std::string_view control) {
    return control.starts_with("pad ") ? DeviceKind::gamepad : DeviceKind::keyboard_and_mouse;
}

/// Makes a press the only binding of `control` on its kind of device, and takes it from the others of `all`.
void rebind(Input& input, std::span<const MenuControl> all, const MenuControl& control, UiPress press);

}  // namespace shoal::detail::menus
