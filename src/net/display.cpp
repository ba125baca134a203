#include "net/display.hpp"

#include <cmath>

#include "net/rows.hpp"

namespace shoal::detail::net {
namespace {

/// Past its newest sample, a number goes on as it went for so many seconds.
constexpr double longest_guess = 0.5;
/// In which most of a wrong guess is mended.
constexpr double mending_seconds = 0.08;

/// Moves the lanes of one replica on.
class Blender {
public:
    Blender(const Layout& layout, Replica& replica, std::size_t current, const Moment& moment)
        : lanes_(layout.lanes()),
          moment_(moment),
          current_(replica.history[current]),
          before_(current > 0 ? &replica.history[current - 1] : nullptr),
          next_(current + 1 < replica.history.size() ? &replica.history[current + 1] : nullptr),
          shown_(replica.shown.data()) {}

    /// Returns whether it shows the current sample.
    bool move(const Group& group, bool is_fresh) {
        double* const now = scratch_[0];
        double* const other = scratch_[1];
        double* const shown = shown_ + group.first;
        load(current_, group, now);
        const auto start_again = [&] { std::copy_n(now, group.count, shown); };
        if (is_fresh) start_again();

        if (has(next_, group) && is_near(group, now, load(*next_, group, other))) {
            if (!is_near(group, shown, other)) start_again();
            close_in(group, other, moment_.step / (static_cast<double>(next_->tick) - moment_.tick + moment_.step));
            return false;
        }
        const bool goes_on = current_.moving() && has(before_, group) && !group.is_rotation;
        if (goes_on && is_near(group, now, load(*before_, group, other))) {
            guess(group, other, now);
        } else if (std::equal(now, now + group.count, shown)) {
            return true;
        }
        if (is_fresh || !is_near(group, shown, now) || has_arrived(group, now)) {
            start_again();
        } else {
            close_in(group, now, 1 / (1 + mending_seconds / moment_.dt));
        }
        return false;
    }

private:
    /// The lanes of a component that is absent are no place to come from, nor to go to.
    static bool has(const Sample* sample, const Group& group) {
        return sample && (sample->usable_parts() & Layout::present(group.part)) != 0;
    }

    const double* load(const Sample& sample, const Group& group, double* values) const {
        const Word* const words = sample.words.data() + group.first;
        for (std::size_t i = 0; i < group.count; ++i) values[i] = lanes_[group.first + i].real(words[i]);
        if (group.is_rotation) align_rotation(values, values);
        return values;
    }

    /// False also for what is not finite.
    static bool is_near(const Group& group, const double* from, const double* to) {
        const double most = std::min<double>(group.rule.jump, 1e300);
        for (std::size_t i = 0; i < group.count; ++i) {
            if (!(std::abs(group.gap(from[i], to[i])) <= most)) return false;
        }
        return true;
    }

    bool has_arrived(const Group& group, const double* goal) const {
        double* const shown = shown_ + group.first;
        if (group.is_rotation) align_rotation(shown, goal);
        for (std::size_t i = 0; i < group.count; ++i) {
            if (std::abs(group.gap(shown[i], goal[i])) > std::max(group.rule.step / 4.0, 1e-4)) return false;
        }
        return true;
    }

    void close_in(const Group& group, const double* goal, double share) const {
        double* const shown = shown_ + group.first;
        if (group.is_rotation) align_rotation(shown, goal);
        for (std::size_t i = 0; i < group.count; ++i) shown[i] = goal[i] - group.gap(shown[i], goal[i]) * (1 - share);
        if (group.is_rotation) align_rotation(shown, goal);
    }

    /// Takes `now` on to the moment, and what is shown along with it.
    void guess(const Group& group, const double* before, double* now) const {
        const double longest = longest_guess / moment_.dt;
        const double age = moment_.tick - static_cast<double>(current_.tick);
        const auto span = static_cast<double>(current_.tick - before_->tick);
        for (std::size_t i = 0; i < group.count; ++i) {
            const double slope = group.gap(before[i], now[i]) / span;
            now[i] += slope * std::clamp(age, 0.0, longest);
            if (age < longest) shown_[group.first + i] += slope * moment_.step;
        }
    }

    std::span<const Lane> lanes_;
    const Moment& moment_;
    const Sample& current_;
    const Sample* before_;
    const Sample* next_;
    double* shown_;
    double scratch_[2][Layout::max_lanes];
};

/// Its children are the server's to end.
void destroy_alone(World& world, const Replicas& replicas, Entity entity) {
    std::vector<Entity> children;
    world.each_child(entity, [&](Entity child) { children.push_back(child); });
    for (const Entity child : children) {
        if (replicas.id_of(child) != 0) static_cast<void>(world.set_parent(child, {}));
    }
    world.destroy(entity);
}

bool is_singleton(const Contract& contract, const Replica& replica) {
    return !contract.kinds()[kind_of_layout(replica.layout)].each;
}

/// All come and go before any gets its values, which may refer to another.
void come_and_go(World& world, const Contract& contract, Replicas& replicas, double tick) {
    for (std::size_t index = 0; index < replicas.all().size();) {
        Replica& replica = replicas.all()[index];
        if (replica.ends && (static_cast<double>(*replica.ends) <= tick || is_exact(replica.layout))) {
            destroy_alone(world, replicas, replica.entity);
            replicas.erase(index);
            continue;
        }
        ++index;
        const bool is_born = static_cast<double>(replica.history[0].tick) <= tick;
        if (is_born && !is_singleton(contract, replica) && !world.alive(replica.entity) && &replica != replicas.own())
            replicas.set_entity(replica, world.spawn());
    }
}

void show(World& world, const Layout& layout, Replica& replica, const Moment& moment, EntityOf entity_of) {
    std::size_t current = replica.history.size() - 1;
    while (current > 0 && static_cast<double>(replica.history[current].tick) > moment.tick) --current;
    const Sample& sample = replica.history[current];
    if (replica.settled != replica.history.back().tick) {
        replica.shown.resize(layout.size());
        const Word had = std::exchange(replica.shown_parts, sample.usable_parts());
        Blender blender(layout, replica, current, moment);
        bool at_rest = &sample == &replica.history.back();
        for (const Group& group : layout.groups().subspan(1)) {
            if (!layout.lanes()[group.first].blends()) continue;
            at_rest = blender.move(group, (had & Layout::present(group.part)) == 0) && at_rest;
        }
        if (at_rest) replica.settled = sample.tick;
    }
    put_row(world, replica.entity, layout, sample.words.data(), sample.refused, replica.shown.data(), entity_of);
}

}  // namespace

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

std::size_t display(World& world, const Contract& contract, Replicas& replicas, const Moment& moment) {
    std::size_t count = 0;
    const auto entity_of = [&](NetId id) { return replicas.entity_of(id); };
    Inside::editor(world).as_one_change([&] {
        come_and_go(world, contract, replicas, moment.tick);
        const Replica* const own = replicas.own();
        for (Replica& replica : replicas.all()) {
            const Layout& layout = contract.layouts()[replica.layout];
            count += replica.entity ? 1 : 0;
            if (replica.entity && &replica != own) {
                show(world, layout, replica, moment, entity_of);
            } else if (is_singleton(contract, replica) && !replica.ends) {
                const Sample& newest = replica.history.back();
                put_row(world, {}, layout, newest.words.data(), newest.refused, nullptr, entity_of);
            }
        }
    });
    return count;
}

}  // namespace shoal::detail::net
