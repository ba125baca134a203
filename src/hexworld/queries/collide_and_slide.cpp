#include <shoal/core/float_mode.hpp>
#include <shoal/hexworld/probes.hpp>

#include <algorithm>
#include <cmath>

#include "hexworld/blocks/hex_geometry.hpp"
#include "hexworld/queries/block_reader.hpp"

namespace shoal {
namespace detail::hex {
namespace {

/// The skin width: an overlap of less than this does not count. It is a few times what rounding a position to floats
/// can add.
constexpr double skin = 0.004;

/// The vector from the nearest point of a column to `point`, or zero if the point is inside the column.
dvec2 away_from(ivec3 column, dvec2 point) {
    const dvec2 from_middle = point - column_center(column);
    const auto beyond = [&](dvec2 normal) { return glm::dot(from_middle, normal); };
    // The other three sides are opposite to these.
    if (std::max({std::abs(beyond(side_normals[0])), std::abs(beyond(side_normals[1])),
                  std::abs(beyond(side_normals[2]))}) <= apothem)
        return dvec2(0);
    const dvec2 out = std::ranges::max(side_normals, {}, beyond);
    const dvec2 along(-out.y, out.x);
    return from_middle - (out * apothem + along * std::clamp(glm::dot(from_middle, along), -0.5, 0.5));
}

int layer_at(double height) { return floor_to_int(height); }

/// Moves a cylinder through the blocks by collide and slide, in substeps that are too short to tunnel through anything.
class CollideAndSlide {
public:
    CollideAndSlide(const HexWorld& world, const UprightBody& body, vec3 position)
        : grid_(world.grid()),
          solid_(world.kinds().solid()),
          blocks_(world),
          radius_(body.radius),
          height_(body.height),
          foot_(sanitize_position(world.grid(), position)) {
        foot_.y = std::max(foot_.y, 0.0);
        while (penetrates()) foot_.y = layer_at(foot_.y + skin) + 1;
    }

    Slide move(dvec3 step) {
        const double length = glm::length(step);
        if (!std::isfinite(length)) step = dvec3(0);
        if (length > max_block_reach) step *= max_block_reach / length;
        const int substeps = 1 + static_cast<int>(glm::length(step) / (std::min(radius_, height_) / 2));
        for (int substep = 0; substep < substeps; ++substep) {
            move_vertically(step.y / substeps);
            move_horizontally(horizontal(step) / static_cast<double>(substeps));
        }
        slide_.position = grid_.wrap(vec3(sanitize_position(grid_, foot_)));
        return slide_;
    }

private:
    /// A column that the body may reach into, and how far its axis is from that.
    struct NearColumn {
        ivec3 cell;
        double gap;
    };

    /// The columns near the body. They are found anew only when it has moved sideways.
    std::span<const NearColumn> near_columns() {
        if (near_count_ > 0 && near_to_ == horizontal(foot_)) return std::span(near_).first(near_count_);
        near_to_ = horizontal(foot_);
        near_count_ = 0;
        const ivec3 own = cell_containing(foot_);
        const dvec2 from_middle = near_to_ - column_center(own);
        for (int side = -1; side < 6; ++side) {
            // A neighbour lies wholly beyond the side that it shares with the body's column, which allows an early out.
            if (side >= 0 && apothem - glm::dot(from_middle, side_normals[side]) > radius_ + skin) continue;
            const ivec3 cell = side < 0 ? own : own + HexGrid::step(own.z, static_cast<HexSide>(side));
            near_[near_count_++] = {cell, glm::length(away_from(cell, near_to_))};
        }
        return std::span(near_).first(near_count_);
    }

    /// Whether a column has a solid block in the layers of the body.
    bool is_blocked(ivec3 cell) {
        for (cell.y = layer_at(foot_.y + skin); cell.y <= layer_at(foot_.y + height_ - skin); ++cell.y) {
            if (solid_.has(blocks_.kind(cell))) return true;
        }
        return false;
    }

    /// Whether the body reaches more than `depth` into a solid block.
    bool penetrates(double depth = skin) {
        return std::ranges::any_of(near_columns(), [&](const NearColumn& column) {
            return column.gap < radius_ - depth && is_blocked(column.cell);
        });
    }

    /// Pushes the body sideways out of each column that is in its way, one after another.
    void depenetrate() {
        for (const NearColumn& column : near_columns()) {
            const dvec2 away = away_from(column.cell, horizontal(foot_));
            const double gap = glm::length(away);
            if (gap > 0 && gap < radius_ && is_blocked(column.cell))
                foot_ += dvec3(away.x, 0, away.y) * (radius_ / gap - 1);
        }
    }

    void move_vertically(double rise) {
        if (rise == 0) return;
        // The test goes a skin further than the move, so that even the slowest fall finds the floor that the body
        // stands on.
        const double from = foot_.y;
        foot_.y += rise + std::copysign(skin, rise);
        if (!penetrates()) {
            foot_.y = from + rise;
        } else if (rise < 0) {
            foot_.y = layer_at(from + skin);
            slide_.floor = true;
        } else {
            foot_.y = std::max(from, layer_at(from + height_ - skin) + 1 - height_);
            slide_.ceiling = true;
        }
    }

    void move_horizontally(dvec2 step) {
        const dvec3 from = foot_;
        foot_ += dvec3(step.x, 0, step.y);
        // Depenetration is repeated, since in a corner leaving one wall goes half as far into the other.
        for (int round = 0; round < 8 && penetrates(skin / 8); ++round) {
            slide_.wall = true;
            depenetrate();
        }
        if (penetrates(skin / 2)) foot_ = from;
    }

    const HexGrid& grid_;
    KindSet solid_;
    BlockReader blocks_;
    double radius_;
    double height_;
    dvec3 foot_;
    Slide slide_{};
    /// The result of `near_columns`, and the place that it holds for.
    std::array<NearColumn, 7> near_;
    std::size_t near_count_ = 0;
    dvec2 near_to_{0};
};

void check_body(const UprightBody& body) {
    SHOAL_REQUIRE(body.radius >= 0.1F && body.radius <= 0.8F && body.height >= 0.1F && body.height <= 16,
                  "an UprightBody has a radius from 0.1 to 0.8 and a height from 0.1 to 16, not ", body.radius, " and ",
                  body.height);
}

}  // namespace
}  // namespace detail::hex

Slide slide_body(const HexWorld& world, const UprightBody& body, vec3 position, vec3 step) {
    const DefaultFloatMode float_mode;
    detail::hex::check_body(body);
    return detail::hex::CollideAndSlide(world, body, position).move(step);
}

bool overlaps(const HexGrid& grid, const UprightBody& body, vec3 position, ivec3 cell) {
    const DefaultFloatMode float_mode;
    using namespace detail::hex;
    check_body(body);
    const dvec3 foot = sanitize_position(grid, position);
    const ivec3 inside = grid.wrap(cell);
    const dvec2 laps = glm::round((horizontal(foot) - column_center(inside)) / grid.size());
    return cell.y >= layer_at(foot.y + skin) && cell.y <= layer_at(foot.y + body.height - skin) &&
           glm::length(away_from(inside, horizontal(foot) - laps * grid.size())) < body.radius - skin;
}

}  // namespace shoal
