#include "net/display.hpp"

#include <cmath>

#include "net/rows.hpp"

namespace shoal::detail::net {
namespace {

/// Past its newest sample, a number goes on as it went for so many seconds.
constexpr double longest_guess = 0.5;
/// In which a wrong guess is mended.
constexpr double mending_seconds = 0.1;

/// Lays the next leg of one replica.
class Planner {
public:
    Planner(const Layout& layout, const Replica& replica, const Moment& moment)
        : lanes_(layout.lanes()),
          moment_(moment),
          current_(replica.history[replica.leg.sample]),
          before_(replica.leg.sample > 0 ? &current_ - 1 : nullptr),
          next_(&current_ != &replica.history.back() ? &current_ + 1 : nullptr),
          end_(next_ ? static_cast<double>(next_->tick) : moment.tick + mending_seconds / moment.dt) {}

    double end() const { return end_; }

    /// `shown` is null if the group is new. Returns whether it stays at the current sample.
    bool plan(const Group& group, const double* shown, Leg::Course* courses) {
        double* const now = load(current_, group, scratch_[0]);
        double* const goal = scratch_[1];
        bool rests = false;
        if (!has(next_, group) || !is_near(group, now, load(*next_, group, goal))) rests = !guess(group, now, goal);

        const double* const from = shown && is_near(group, shown, goal) ? shown : now;
        if (group.is_rotation) align_rotation(goal, from);
        const double pace = 1 / (end_ - moment_.tick + moment_.step);
        const bool glides = is_near(group, from, goal);
        for (std::size_t i = 0; i < group.count; ++i) {
            courses[i] = {goal[i], glides ? group.gap(from[i], goal[i]) * pace : 0};
            rests = rests && std::abs(courses[i].slope) < 1e-12;
        }
        return rests;
    }

private:
    /// The lanes of a component that is absent are no place to come from, nor to go to.
    static bool has(const Sample* sample, const Group& group) {
        return sample && (sample->usable_parts() & Layout::present(group.part)) != 0;
    }

    double* load(const Sample& sample, const Group& group, double* values) const {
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

    /// Where it will be at the end of the leg, with no sample to say so. Returns whether that may yet change.
    bool guess(const Group& group, const double* now, double* goal) const {
        const bool goes_on = current_.moving() && has(before_, group) && !group.is_rotation;
        if (!goes_on || !is_near(group, now, load(*before_, group, goal))) {
            std::copy_n(now, group.count, goal);
            return false;
        }
        const double ahead = std::clamp(end_ - static_cast<double>(current_.tick), 0.0, longest_guess / moment_.dt);
        const double share = ahead / static_cast<double>(current_.tick - before_->tick);
        for (std::size_t i = 0; i < group.count; ++i) goal[i] = now[i] + group.gap(goal[i], now[i]) * share;
        return true;
    }

    std::span<const Lane> lanes_;
    const Moment& moment_;
    const Sample& current_;
    const Sample* before_;
    const Sample* next_;
    double end_;
    double scratch_[2][Layout::max_lanes];
};

/// Fills a number for each lane.
void follow(const Leg& leg, const Layout& layout, double tick, double* values) {
    const double left = std::clamp(leg.end - tick, 0.0, leg.length);
    for (std::size_t i = 0; i < leg.courses.size(); ++i) values[i] = leg.courses[i].goal - leg.courses[i].slope * left;
    for (const std::uint32_t first : layout.rotations()) align_rotation(values + first, values + first);
}

void lay_leg(const Layout& layout, Replica& replica, const Moment& moment) {
    Leg& leg = replica.leg;
    leg.courses.resize(layout.size());
    double shown[Layout::max_lanes];
    follow(leg, layout, moment.tick - moment.step, shown);

    leg.sample = static_cast<std::uint32_t>(replica.history.size() - 1);
    while (leg.sample > 0 && static_cast<double>(replica.history[leg.sample].tick) > moment.tick) --leg.sample;
    const Word had = std::exchange(leg.parts, replica.history[leg.sample].usable_parts());
    Planner planner(layout, replica, moment);
    bool rests = leg.sample + 1 == replica.history.size();
    for (const Group& group : layout.groups().subspan(1)) {
        if (!layout.lanes()[group.first].blends()) continue;
        const bool is_known = (had & Layout::present(group.part)) != 0;
        rests = planner.plan(group, is_known ? shown + group.first : nullptr, &leg.courses[group.first]) && rests;
    }
    leg.end = planner.end();
    leg.length = rests ? 0 : leg.end - moment.tick + moment.step;
    leg.expires = rests ? INFINITY : leg.end;
}

/// Those of its children that the server has ended go with it, even if their time has not come. The others stay.
void end_entity(World& world, Replicas& replicas, Entity entity) {
    std::vector<Entity> children;
    world.each_child(entity, [&](Entity child) { children.push_back(child); });
    for (const Entity child : children) {
        Replica* const replica = replicas.shown_as(child);
        if (replica && replica->ends) replica->ends = never;
        if (replica && !replica->ends) static_cast<void>(world.set_parent(child, {}));
    }
    world.destroy(entity);
}

/// All come and go before any gets its values, which may refer to another.
void come_and_go(World& world, const Contract& contract, Replicas& replicas, double tick) {
    for (std::size_t index = 0; index < replicas.all().size();) {
        Replica& replica = replicas.all()[index];
        if (replica.ends && (static_cast<double>(*replica.ends) <= tick || is_exact(replica.layout))) {
            end_entity(world, replicas, replica.entity);
            replicas.erase(index);
            continue;
        }
        ++index;
        if (world.alive(replica.entity) || contract.is_singleton(replica.layout) || &replica == replicas.own())
            continue;
        // The avatar is ahead of the moment, and its children come with it.
        const Sample& first = replica.history[0];
        const Entity parent = replicas.entity_of(contract.layouts()[replica.layout].parent_in(first.words.data()));
        const bool is_carried = parent && replicas.own() && replicas.own()->entity == parent;
        if (static_cast<double>(first.tick) <= tick || is_carried) replicas.set_entity(replica, world.spawn());
    }
}

/// Each replica's memory is its own, so the hardware cannot see what comes next.
void prefetch(const Replica& replica) {
    const auto touch = [](const auto& values) {
        const std::span bytes = std::as_bytes(std::span(values));
        for (std::size_t at = 0; at < std::min(bytes.size(), 6 * cache_line); at += cache_line)
            __builtin_prefetch(&bytes[at]);
    };
    touch(replica.leg.courses);
    touch(replica.history);
}

void show(World& world, const Layout& layout, Replica& replica, const Moment& moment, EntityOf entity_of) {
    if (moment.tick >= replica.leg.expires) lay_leg(layout, replica, moment);
    double values[Layout::max_lanes];
    follow(replica.leg, layout, moment.tick, values);
    const Sample& sample = replica.history[replica.leg.sample];
    put_row(world, replica.entity, layout, sample.words.data(), sample.refused, values, entity_of);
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
    world.defer_hook_commands([&] {
        come_and_go(world, contract, replicas, moment.tick);
        const Replica* const own = replicas.own();
        const std::span<Replica> all = replicas.all();
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (index + look_ahead < all.size()) prefetch(all[index + look_ahead]);
            Replica& replica = all[index];
            const Layout& layout = contract.layouts()[replica.layout];
            count += replica.entity ? 1 : 0;
            if (replica.entity && &replica != own) {
                show(world, layout, replica, moment, entity_of);
            } else if (contract.is_singleton(replica.layout) && !replica.ends) {
                const Sample& newest = replica.history.back();
                put_row(world, {}, layout, newest.words.data(), newest.refused, nullptr, entity_of);
            }
        }
    });
    return count;
}

}  // namespace shoal::detail::net
