#pragma once

#include <vector>

#include "net/protocol/row_layout.hpp"

namespace shoal::detail::net {

/// Hides the jumps of one entity's real numbers. It keeps the visible *error* of each, the value shown minus the right
/// one, and lets that fade. Every `const double*` here has a number for each column of the layout.
class ErrorSmoothing {
public:
    /// The time constant with which the error of a correction fades.
    static constexpr double correction_seconds = 0.12;
    /// The time constant with which an entity starts to close the gap between its interpolated past and its predicted
    /// present. It is longer than that gap, so an entity that passes to interpolation does not move backwards.
    static constexpr double handover_seconds = 0.6;

    /// Starts to fade from `shown` to `right`, in the parts whose `present` flags are in `parts`. A field that is
    /// further off than its rule's `jump` is not smoothed.
    void start(const RowLayout& layout, Word parts, const double* shown, const double* right, double seconds);
    void fade(double seconds);
    /// Turns the right values into those to show.
    void add_to(const RowLayout& layout, double* values) const;

    bool is_active() const { return !errors_.empty(); }

private:
    /// The error of each column, or none when all have faded. That of a quaternion is the rotation from the right one
    /// to the one shown, minus the identity, so that it holds however the entity turns meanwhile.
    std::vector<double> errors_;
    double time_constant_ = 0;
};

/// Normalizes the quaternion `rotation`, and gives it the sign that is nearer to the quaternion `near`.
void align_rotation(double* rotation, const double* near);

}  // namespace shoal::detail::net
