#pragma once

#include <shoal/app/input.hpp>

#include <climits>

namespace shoal {

/// An action that the player may bind anew, or one direction of an action that has two.
struct MenuControl {
    std::string label;
    std::string action;
    /// -1 for the direction in which the action's value is negative.
    float sign = 1;
};

/// What a control is bound to on one kind of device, for a prompt: "Mouse left, F" or "Left stick up", with no more
/// than `most` names. It is empty if there is nothing. The mouse's movement and wheel are left out.
std::string binding_text(const Input& input, const MenuControl& control, DeviceKind device, int most = INT_MAX);

}  // namespace shoal
