#include "net/client/error_smoothing.hpp"

#include <shoal/math/vector.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace shoal::detail::net {
namespace {

constexpr double negligible_error = 1e-5;

glm::dquat load_rotation(const double* columns) {
    return std::bit_cast<glm::dquat>(std::array{columns[0], columns[1], columns[2], columns[3]});
}

void store_rotation(const glm::dquat& rotation, double* columns) {
    std::ranges::copy(std::bit_cast<std::array<double, 4>>(rotation), columns);
}

}  // namespace

void ErrorSmoothing::start(const RowLayout& layout, Word parts, const double* shown, const double* right,
                           double seconds) {
    time_constant_ = is_active() ? std::max(time_constant_, seconds) : seconds;
    errors_.resize(layout.size());
    for (const FieldGroup& group : layout.groups().subspan(1)) {
        if (!layout.columns()[group.first].interpolates()) continue;
        double* const error = &errors_[group.first];
        for (std::size_t i = 0; i < group.count; ++i)
            error[i] = group.shortest_delta(right[group.first + i], shown[group.first + i]);
        if (group.is_rotation) {
            const glm::dquat turn =
                load_rotation(shown + group.first) * glm::inverse(load_rotation(right + group.first));
            store_rotation((turn.w < 0 ? -turn : turn) - glm::dquat(no_rotation), error);
        }
        const auto is_small = [&](double each) { return std::isfinite(each) && std::abs(each) <= group.rule.jump; };
        if ((parts & RowLayout::present(group.part)) == 0 || !std::all_of(error, error + group.count, is_small))
            std::fill_n(error, group.count, 0);
    }
}

void ErrorSmoothing::fade(double seconds) {
    if (!is_active()) return;
    const double kept = 1 / (1 + seconds / time_constant_);
    for (double& error : errors_) error = std::abs(error) > negligible_error ? error * kept : 0;
    if (std::ranges::count(errors_, 0) == std::ssize(errors_)) errors_.clear();
    // A handover has no long tail, which would slow the corrections that follow it.
    time_constant_ = std::max(time_constant_ - seconds / 2, correction_seconds);
}

void ErrorSmoothing::add_to(const RowLayout& layout, double* values) const {
    if (!is_active()) return;
    for (const FieldGroup& group : layout.groups().subspan(1)) {
        double* const value = values + group.first;
        const double* const error = &errors_[group.first];
        if (group.is_rotation) {
            store_rotation((load_rotation(error) + glm::dquat(no_rotation)) * load_rotation(value), value);
            align_rotation(value, value);
        } else if (layout.columns()[group.first].interpolates()) {
            for (std::size_t i = 0; i < group.count; ++i) value[i] += error[i];
        }
    }
}

void align_rotation(double* rotation, const double* near) {
    double squared = 0;
    double agreement = 0;
    for (int i = 0; i < 4; ++i) {
        squared += rotation[i] * rotation[i];
        agreement += rotation[i] * near[i];
    }
    const double scale = (agreement < 0 ? -1 : 1) / (squared > 0 ? std::sqrt(squared) : 1);
    for (int i = 0; i < 4; ++i) rotation[i] *= scale;
}

}  // namespace shoal::detail::net
