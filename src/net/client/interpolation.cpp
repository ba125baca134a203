#include "net/client/interpolation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "net/client/pair_replicas.hpp"
#include "net/protocol/row_access.hpp"

namespace shoal::detail::net {
namespace {

/// For how long a number is extrapolated past its newest sample.
constexpr double max_extrapolation_seconds = 0.5;
/// The length of a segment with no sample to end at, and so the time in which a wrong extrapolation is corrected.
constexpr double convergence_seconds = 0.1;

/// Plans the next interpolation segment of one replica.
class SegmentPlanner {
public:
    SegmentPlanner(const RowLayout& layout, const Replica& replica, const RenderTime& render_time)
        : columns_(layout.columns()),
          render_time_(render_time),
          current_(replica.history[replica.segment.sample]),
          before_(replica.segment.sample > 0 ? &current_ - 1 : nullptr),
          next_(&current_ != &replica.history.back() ? &current_ + 1 : nullptr),
          end_(next_ ? static_cast<double>(next_->tick) : render_time.tick + convergence_seconds / render_time.dt) {}

    double end() const { return end_; }

    /// Fills `motions` for one field group, starting from `shown`, which is null if the group is new. Returns whether
    /// the group is at rest at the current sample.
    bool plan(const FieldGroup& group, const double* shown, Segment::Motion* motions) {
        double* const now = load(current_, group, scratch_[0]);
        double* const goal = scratch_[1];
        bool at_rest = false;
        if (!has(next_, group) || !is_near(group, now, load(*next_, group, goal)))
            at_rest = !extrapolate(group, now, goal);

        const double* const from = shown && is_near(group, shown, goal) ? shown : now;
        if (group.is_rotation) align_rotation(goal, from);
        const double pace = 1 / (end_ - render_time_.tick + render_time_.step);
        const bool is_smooth = is_near(group, from, goal);
        for (std::size_t i = 0; i < group.count; ++i) {
            motions[i] = {goal[i], is_smooth ? group.shortest_delta(from[i], goal[i]) * pace : 0};
            at_rest = at_rest && std::abs(motions[i].slope) < 1e-12;
        }
        return at_rest;
    }

private:
    /// Whether `sample` exists and has the group's component. An absent component's zeros are no values to interpolate.
    static bool has(const Sample* sample, const FieldGroup& group) {
        return sample && (sample->usable_parts() & RowLayout::present(group.part)) != 0;
    }

    double* load(const Sample& sample, const FieldGroup& group, double* values) const {
        const Word* const words = sample.words.data() + group.first;
        for (std::size_t i = 0; i < group.count; ++i) values[i] = columns_[group.first + i].real(words[i]);
        if (group.is_rotation) align_rotation(values, values);
        return values;
    }

    /// Whether two values are within the group's `jump` of each other. False also if either is not finite.
    static bool is_near(const FieldGroup& group, const double* from, const double* to) {
        const double most = std::min<double>(group.rule.jump, 1e300);
        for (std::size_t i = 0; i < group.count; ++i) {
            if (!(std::abs(group.shortest_delta(from[i], to[i])) <= most)) return false;
        }
        return true;
    }

    /// Fills `goal` with a group's extrapolated value at the end of the segment. Returns whether the group is moving.
    bool extrapolate(const FieldGroup& group, const double* now, double* goal) const {
        const bool goes_on = current_.moving() && has(before_, group) && !group.is_rotation;
        if (!goes_on || !is_near(group, now, load(*before_, group, goal))) {
            std::copy_n(now, group.count, goal);
            return false;
        }
        const double ahead =
            std::clamp(end_ - static_cast<double>(current_.tick), 0.0, max_extrapolation_seconds / render_time_.dt);
        const double share = ahead / static_cast<double>(current_.tick - before_->tick);
        for (std::size_t i = 0; i < group.count; ++i) goal[i] = now[i] + group.shortest_delta(goal[i], now[i]) * share;
        return true;
    }

    std::span<const Column> columns_;
    const RenderTime& render_time_;
    const Sample& current_;
    const Sample* before_;
    const Sample* next_;
    double end_;
    double scratch_[2][RowLayout::max_columns];
};

/// Fills `values` with each column's interpolated value at `tick`.
void evaluate(const Segment& segment, const RowLayout& layout, double tick, double* values) {
    const double left = std::clamp(segment.end - tick, 0.0, segment.length);
    for (std::size_t i = 0; i < segment.motions.size(); ++i)
        values[i] = segment.motions[i].goal - segment.motions[i].slope * left;
    for (const std::uint32_t first : layout.rotations()) align_rotation(values + first, values + first);
}

void start_segment(const RowLayout& layout, Replica& replica, const RenderTime& render_time) {
    Segment& segment = replica.segment;
    segment.motions.resize(layout.size());
    double shown[RowLayout::max_columns];
    evaluate(segment, layout, render_time.tick - render_time.step, shown);

    segment.sample = static_cast<std::uint32_t>(replica.history.size() - 1);
    while (segment.sample > 0 && static_cast<double>(replica.history[segment.sample].tick) > render_time.tick)
        --segment.sample;
    const Word had = std::exchange(segment.parts, replica.history[segment.sample].usable_parts());
    SegmentPlanner planner(layout, replica, render_time);
    bool at_rest = segment.sample + 1 == replica.history.size();
    for (const FieldGroup& group : layout.groups().subspan(1)) {
        if (!layout.columns()[group.first].interpolates()) continue;
        const bool is_known = (had & RowLayout::present(group.part)) != 0;
        at_rest =
            planner.plan(group, is_known ? shown + group.first : nullptr, &segment.motions[group.first]) && at_rest;
    }
    segment.end = planner.end();
    segment.length = at_rest ? 0 : segment.end - render_time.tick + render_time.step;
    segment.expires = at_rest ? INFINITY : segment.end;
}

/// Spawns and despawns the entities whose tick has come. This precedes setting values, which may refer to any entity.
void spawn_and_despawn(World& world, const CompiledProtocol& protocol, ReplicaTable& replicas, double tick) {
    for (std::size_t index = 0; index < replicas.all().size();) {
        Replica& replica = replicas.all()[index];
        if (replica.removed_at && (static_cast<double>(*replica.removed_at) <= tick || is_exact(replica.layout))) {
            hide_pair(world, protocol, replica);
            despawn(world, protocol, replicas, replica.entity);
            replicas.erase(index);
            continue;
        }
        ++index;
        if (world.alive(replica.entity) || !protocol.is_entity(replica.layout) || is_exact(replica.layout)) continue;
        // A predicted entity is ahead of the render time, and its children come and go with it.
        const Sample& first = replica.history[0];
        const Replica* const parent =
            replicas.current(protocol.layouts()[replica.layout].parent_in(first.words.data()));
        const bool follows_parent =
            parent && (parent->is_predicted || (parent->entity && !world.alive(parent->entity)));
        if (follows_parent ? !world.alive(parent->entity) : static_cast<double>(first.tick) > tick) continue;
        replicas.set_entity(replica, world.spawn(Interpolated()));
        replica.needs_handover = false;
    }
}

/// Prefetches a replica's arrays. Each is a separate allocation, which the hardware's prefetcher cannot foresee.
void prefetch(const Replica& replica) {
    const auto touch = [](const auto& values) {
        const std::span bytes = std::as_bytes(std::span(values));
        for (std::size_t at = 0; at < std::min(bytes.size(), 6 * cache_line); at += cache_line)
            __builtin_prefetch(&bytes[at]);
    };
    touch(replica.segment.motions);
    touch(replica.history);
}

/// Makes the interpolated `values` of a replica that was predicted start from where its entity is.
void start_handover(const World& world, const RowLayout& layout, Replica& replica, const double* values) {
    Word row[RowLayout::max_columns];
    double shown[RowLayout::max_columns];
    read_row(world, replica.entity, layout, row, [](Entity) { return NetId{0}; });
    layout.read_reals(row, shown);
    replica.smoothing.start(layout, row[0] & replica.segment.parts, shown, values, ErrorSmoothing::handover_seconds);
}

void show(World& world, const RowLayout& layout, Replica& replica, const RenderTime& render_time, EntityOf entity_of) {
    if (render_time.tick >= replica.segment.expires) start_segment(layout, replica, render_time);
    double values[RowLayout::max_columns];
    evaluate(replica.segment, layout, render_time.tick, values);
    replica.smoothing.fade(render_time.step * render_time.dt);
    if (std::exchange(replica.needs_handover, false)) start_handover(world, layout, replica, values);
    replica.smoothing.add_to(layout, values);
    const Sample& sample = replica.history[replica.segment.sample];
    if (replica.pair.source) return apply_pair_value(world, layout, replica.pair, sample, values, entity_of);
    apply_row(world, replica.entity, layout, sample.words.data(), sample.invalid_parts, values, entity_of);
}

}  // namespace

void despawn(World& world, const CompiledProtocol& protocol, ReplicaTable& replicas, Entity entity) {
    std::vector<Entity> children;
    world.each_child(entity, [&](Entity child) { children.push_back(child); });
    for (const Entity child : children) {
        Replica* const replica = replicas.find(child);
        if (replica && replica->removed_at) replica->removed_at = never;
        if (replica && !replica->removed_at) static_cast<void>(world.set_parent(child, {}));
    }
    for (std::vector<Entity> leaving{entity}; !leaving.empty();) {
        const Entity next = leaving.back();
        leaving.pop_back();
        detach_pairs(world, protocol, replicas, next);
        world.each_child(next, [&](Entity child) { leaving.push_back(child); });
    }
    world.destroy(entity);
}

std::size_t interpolate_replicas(World& world, const CompiledProtocol& protocol, ReplicaTable& replicas,
                                 const RenderTime& render_time) {
    std::size_t count = 0;
    const auto entity_of = [&](NetId id) { return replicas.entity_of(id); };
    world.defer_hook_commands([&] {
        spawn_and_despawn(world, protocol, replicas, render_time.tick);
        relate_pairs(world, protocol, replicas, render_time.tick);
        const std::span<Replica> all = replicas.all();
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (index + prefetch_distance < all.size()) prefetch(all[index + prefetch_distance]);
            Replica& replica = all[index];
            const RowLayout& layout = protocol.layouts()[replica.layout];
            count += replica.entity ? 1 : 0;
            if ((replica.entity && !replica.is_predicted) || replica.pair.source) {
                show(world, layout, replica, render_time, entity_of);
            } else if (protocol.is_singleton(replica.layout) && !replica.removed_at) {
                const Sample& newest = replica.history.back();
                apply_row(world, {}, layout, newest.words.data(), newest.invalid_parts, nullptr, entity_of);
            }
        }
    });
    return count;
}

}  // namespace shoal::detail::net
