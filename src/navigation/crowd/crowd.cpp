#include "navigation/crowd/crowd.hpp"

#include <shoal/core/hash.hpp>

#include <mutex>

#include "navigation/crowd/links.hpp"
#include "navigation/crowd/placement.hpp"
#include "navigation/validation.hpp"

namespace shoal::detail::nav {
namespace {

constexpr std::size_t agent_batch = 512;
/// Consecutive agents stand anywhere on the mesh, so each loop fetches the polygon of the agent this many rows on.
constexpr std::size_t prefetch_lead = 8;

void prefetch_polygon(const Mesh& mesh, const FlowFields::Field* field, std::uint32_t polygon) {
    if (polygon >= mesh.size()) return;
    __builtin_prefetch(&mesh.polygons[polygon]);
    if (field) __builtin_prefetch(&field->followed.cell(polygon));
}

/// An offset of up to 4 mm that follows from an agent's row. It parts agents that stand on the very same point.
vec2 scatter(std::size_t row) {
    const std::uint64_t bits = mix_bits(row);
    return (vec2(bits & 0xffff, bits >> 16 & 0xffff) - 32768.0F) * (0.004F / 32768);
}

/// Writes a course to its agent, and returns the agent as avoidance sees it.
Walker set_out(NavAgent& agent, const std::optional<Course>& course, const Place& place, float dt) {
    Walker walker{.wish = vec2(0),
                  .velocity = agent.memory.velocity,
                  .height = place.point.y,
                  .radius = agent.radius,
                  .agility = agent.acceleration * dt,
                  .rank = course ? course->rank : INFINITY,
                  .party = course ? course->party : 0};
    agent.goal = course ? course->goal : Entity();
    agent.partial = course && course->is_partial;
    agent.distance = course ? course->distance : 0;
    agent.status = course ? NavStatus::arrived : NavStatus::idle;
    constexpr float least_stop_distance = 0.02F;
    if (!course || (course->distance <= std::max(agent.stop_distance, least_stop_distance) && !course->arc))
        return walker;

    // It brakes in good time, so as to come to rest at a link, or a little within its stop distance.
    agent.status = NavStatus::moving;
    const float room = course->arc ? glm::distance(flat(place.point), flat(course->arc->start))
                                   : course->distance - 0.9F * agent.stop_distance;
    const float speed = std::min({agent.speed, std::sqrt(agent.acceleration * room), room / dt});
    if (agent.memory.altitude == 0) walker.wish = course->heading * speed;
    return walker;
}

/// Lets a knockback die down, or carry its agent through the air. Returns how far it moves it over the ground.
vec2 spend_knockback(NavAgent& agent, float dt, float gravity) {
    vec3& knockback = agent.knockback;
    float& altitude = agent.memory.altitude;
    if (knockback == vec3(0) && altitude == 0) return vec2(0);
    if (const float speed = glm::length(knockback); speed > max_speed) knockback *= max_speed / speed;
    const vec2 shift = flat(knockback) * dt;
    altitude = std::clamp(altitude + knockback.y * dt, 0.0F, max_extent);
    if (altitude > 0) {
        knockback.y -= gravity * dt;
    } else {
        const float speed = std::max(glm::length(flat(knockback)) - agent.acceleration * dt, 0.0F);
        knockback = speed > 0 ? at_height(unit_or_zero(flat(knockback)) * speed, 0) : vec3(0);
    }
    return shift;
}

/// Turns a rotation some of the way to the upright one that faces along a velocity. A slow agent turns slowly, so one
/// that shuffles in a queue does not spin.
void face(quat& rotation, vec2 velocity, float dt) {
    constexpr float turn_per_metre = 3;
    const float speed = glm::length(velocity);
    if (speed < 0.1F) return;
    // The cosine and sine of half the yaw are in the ratio (1 + cos) : sin, or equally sin : (1 - cos).
    const vec2 wanted =
        glm::normalize(velocity.y >= 0 ? vec2(speed + velocity.y, velocity.x) : vec2(velocity.x, speed - velocity.y));
    const vec2 now(rotation.w, rotation.y);
    const float share = std::min(turn_per_metre * speed * dt, 1.0F);
    vec2 next = unit_or_zero(glm::mix(now, glm::dot(now, wanted) < 0 ? -wanted : wanted, share));
    if (!(squared(next) > 0.5F)) next = wanted;
    rotation = quat(next.x, 0, next.y, 0);
}

}  // namespace

bool Crowd::step(const Context& context, NavigationStats& stats) {
    World& world = context.world;
    const std::size_t count = world.query<NavAgent, WithoutOtherMover>().row_count();
    stats.agents = count;
    starts_.resize(count);
    points_.resize(count);
    walkers_.resize(count);
    steerings_.resize(count);

    const Summary summary = choose_courses(context);
    if (summary.largest_radius > 0) {
        avoidance_.steer(points_, walkers_, avoidance::sight * summary.largest_radius,
                         0.9F * context.surface.mesh.outline.agent_height, steerings_, world.jobs(),
                         world.singleton<SimdTarget>());
        walk(context);
    }
    if (summary.uses_links) use_links(context);
    return !summary.has_fault && count == world.query<NavAgent>().row_count();
}

Crowd::Summary Crowd::choose_courses(const Context& context) {
    Summary whole;
    std::mutex mutex;
    const World& world = context.world;
    const auto choose = [&](Chunk chunk, std::span<NavAgent> agents, std::span<const Position> positions,
                            std::span<NavDestination> destinations) {
        Summary part;
        Entity flow;
        const FlowFields::Field* field = nullptr;
        for (std::size_t i = 0; i < agents.size(); ++i) {
            if (i + prefetch_lead < agents.size())
                prefetch_polygon(context.surface.mesh, field, agents[i + prefetch_lead].memory.polygon);
            const std::size_t row = chunk.first + i;
            NavAgent& agent = agents[i];
            const bool is_sound = is_valid(agent) && is_within(positions[i].value) &&
                                  (destinations.empty() || destinations[i].shoal_validate());
            if (!is_sound || agent.link) {
                (is_sound ? part.uses_links : part.has_fault) = true;
                starts_[row] = {};
                points_[row] = vec3(NAN);
                walkers_[row] = {};
                continue;
            }
            if (!is_placed(context.surface.mesh, agent, positions[i].value)) agent.memory.altitude = 0;
            const Place place = place_of(context.surface, agent, positions[i].value);
            if (destinations.empty() && std::exchange(flow, agent.flow) != agent.flow) {
                field = context.fields.find(flow);
                if (!field && world.alive(flow) && !world.has<FlowField>(flow)) part.has_fault = true;
            }
            std::optional<Course> course;
            if (!destinations.empty()) {
                course = follow_path(context.surface, destinations[i], place);
            } else if (field) {
                course = follow_field(context.surface, *field, place);
            }
            starts_[row] = {place, course ? course->arc : nullptr};
            points_[row] = at_height(flat(place.point) + scatter(row), 0);
            walkers_[row] = set_out(agent, course, place, context.dt);
            part.largest_radius = std::max(part.largest_radius, agent.radius);
            part.uses_links = part.uses_links || starts_[row].arc;
        }
        const std::scoped_lock lock(mutex);
        whole = {std::max(whole.largest_radius, part.largest_radius), whole.has_fault || part.has_fault,
                 whole.uses_links || part.uses_links};
    };
    context.world.query<NavAgent, const Position, Optional<NavDestination>, WithoutOtherMover>().par_each_chunk(
        choose, agent_batch);
    return whole;
}

void Crowd::walk(const Context& context) {
    const float dt = context.dt;
    const auto move = [&](Chunk chunk, std::span<NavAgent> agents, std::span<Position> positions,
                          std::span<Velocity> velocities, std::span<Rotation> rotations) {
        for (std::size_t i = 0; i < agents.size(); ++i) {
            if (const std::size_t soon = chunk.first + i + prefetch_lead; soon < starts_.size())
                prefetch_polygon(context.surface.mesh, nullptr, starts_[soon].place.polygon);
            const Place& start = starts_[chunk.first + i].place;
            if (!start) continue;
            const Steering& steering = steerings_[chunk.first + i];
            NavAgent& agent = agents[i];
            const vec3 before = start.point + vec3(0, agent.memory.altitude, 0);
            const vec2 shift = steering.velocity * dt + steering.push + spend_knockback(agent, dt, context.gravity);
            const Place end = context.surface.slide(start, flat(start.point) + shift);
            const vec3 after = end.point + vec3(0, agent.memory.altitude, 0);
            positions[i].value = after + vec3(0, agent.base_offset, 0);
            velocities[i].value = (after - before) * (1 / dt);
            agent.memory.polygon = end.polygon;
            agent.memory.position = positions[i].value;
            agent.memory.velocity = steering.velocity;
            if (!rotations.empty()) face(rotations[i].value, steering.velocity, dt);
        }
    };
    context.world.query<NavAgent, Position, Velocity, Optional<Rotation>, WithoutOtherMover>().par_each_chunk(
        move, agent_batch);
}

/// Links have a capacity, so their agents take turns on one thread.
void Crowd::use_links(const Context& context) {
    LinkTraffic traffic(context.world, context.surface, context.dt);
    const auto agents =
        context.world.query<NavAgent, Position, Velocity, Optional<NavDestination>, WithoutOtherMover>();
    agents.each([&](NavAgent& agent, Position& position, Velocity& velocity, NavDestination* /*destination*/) {
        if (agent.link && is_valid(agent) && is_within(position.value)) traffic.carry(agent, position, velocity);
    });
    std::size_t row = 0;
    agents.each([&](NavAgent& agent, Position& position, Velocity& /*velocity*/, NavDestination* destination) {
        const Arc* const arc = starts_[row++].arc;
        if (arc && traffic.admit(agent, position.value, *arc) && destination) destination->memory.corner += 2;
    });
}

}  // namespace shoal::detail::nav
