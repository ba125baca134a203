#include <shoal/ecs/schedule.hpp>

#include <shoal/core/float_mode.hpp>
#include <shoal/ecs/schedule_probe.hpp>
#include <shoal/jobs/detail/context.hpp>

#include <algorithm>
#include <ranges>

#include "ecs/scheduling/schedule_order.hpp"
#include "ecs/scheduling/schedule_state.hpp"
#include "ecs/scheduling/sync_points.hpp"

namespace shoal {
namespace detail {

void SystemRequirements::add_query(QueryView& query) {
    for (const DataAccess& use : query.state->uses()) access.uses.push_back(use);
    queries.push_back(&query);
    if (query.state->watches_changes()) checkpoints.push_back(&query.since);
}

void SystemRequirements::require(const DataAccess& singleton) {
    access.uses.push_back(singleton);
    singletons.push_back(singleton.type);
}

void ScheduleState::begin_edit(std::string_view name) {
    SHOAL_REQUIRE(!running, "cannot add or place '", name, "' while its schedule is running");
    sorted = false;
    plans.clear();
    sync_points.clear();
}

Status ScheduleState::sort() {
    if (sorted) return {};
    Status status = sort_nodes(nodes);
    if (status) status = link_sync_points(nodes);
    sorted = static_cast<bool>(status);
    return status;
}

std::vector<ScheduleNode*> ScheduleState::systems() {
    std::vector<ScheduleNode*> all;
    for (ScheduleNode& node : nodes) {
        if (!node.parent) std::ranges::copy(leaves_of(node), std::back_inserter(all));
    }
    std::erase_if(all, [](const ScheduleNode* node) { return !node->system; });
    return all;
}

void ScheduleState::create_systems(World& world) {
    const DefaultFloatMode float_mode;
    const ScopeGuard finish([&, outer = std::exchange(running, true)] { running = outer; });
    for (ScheduleNode* node : systems()) {
        if (node->created) continue;
        node->system->create(world);
        node->created = true;
        created.push_back(node);
    }
}

ExecutionPlan& ScheduleState::plan_for(std::string_view group, World& world) {
    if (const auto known = plans.find(group); known != plans.end()) return known->second;
    ScheduleNode& root = **find_node(nodes, group);
    create_systems(world);
    return plans.try_emplace(std::string(group), steps_of(root, systems(), sync_points)).first->second;
}

}  // namespace detail

detail::ScheduleNode& Placement::edit() {
    state_->begin_edit(node_->name);
    return *node_;
}

Placement Placement::in(std::string_view group) {
    SHOAL_REQUIRE(!group.empty(), "'", node_->name, "' is placed in a group with no name");
    edit().group = group;
    return *this;
}

Placement Placement::standalone() {
    SHOAL_REQUIRE(!node_->system, "system '", node_->name, "' cannot stand alone: put it in a group that does");
    edit().group.clear();
    return *this;
}

Placement Placement::before(std::string_view other) {
    edit().before.emplace_back(other);
    return *this;
}

Placement Placement::after(std::string_view other) {
    edit().after.emplace_back(other);
    return *this;
}

Placement Placement::first() {
    edit().phase = detail::ScheduleNode::Phase::first;
    return *this;
}

Placement Placement::last() {
    edit().phase = detail::ScheduleNode::Phase::last;
    return *this;
}

Placement Placement::only_if_matched() {
    SHOAL_REQUIRE(node_->system, "group '", node_->name, "' has no queries: say only_if_matched() of its systems");
    edit().only_if_matched = true;
    return *this;
}

Placement Placement::idles_when_empty() {
    SHOAL_REQUIRE(node_->system && !node_->system->queries.empty(), "'", node_->name, "' has no queries to be empty");
    edit().idles_when_empty = true;
    return *this;
}

Placement Placement::apply_at_start_of(std::string_view group) { return apply_at(group, true); }

Placement Placement::apply_at_end_of(std::string_view group) { return apply_at(group, false); }

Placement Placement::apply_at(std::string_view group, bool start) {
    SHOAL_REQUIRE(node_->system && node_->system->commands, "'", node_->name,
                  "' has no commands to apply: only a system that takes Commands& does");
    SHOAL_REQUIRE(!group.empty(), "'", node_->name, "' applies its commands in a group with no name");
    edit().applies_in = group;
    node_->applies_at_start = start;
    return *this;
}

Placement Placement::on_main_thread() {
    SHOAL_REQUIRE(node_->system, "group '", node_->name, "' has no thread: say on_main_thread() of its systems");
    edit().on_main_thread = true;
    return *this;
}

Schedule::Schedule(World& world) : world_(world), state_(std::make_unique<detail::ScheduleState>()) {
    for (const std::string_view group : {groups::initialization, groups::simulation, groups::presentation}) {
        add_group(group).standalone();
    }
    detail::WorldInternals::attachments(world).schedules.push_back(state_.get());
}

Schedule::~Schedule() {
    for (detail::ScheduleNode* node : std::views::reverse(state_->created)) node->system->destroy(world_);
    std::erase(detail::WorldInternals::attachments(world_).schedules, state_.get());
    while (!state_->nodes.empty()) state_->nodes.pop_back();
}

Placement Schedule::add_node(std::string_view name, std::unique_ptr<detail::System> system) {
    SHOAL_REQUIRE(!name.empty(), "a system or group needs a name");
    SHOAL_REQUIRE(std::ranges::count(state_->nodes, name, &detail::ScheduleNode::name) == 0,
                  "the schedule already has a system or group named '", name, "'");
    state_->begin_edit(name);
    detail::ScheduleNode& node = state_->nodes.emplace_back();
    node.name = name;
    node.added_as = state_->nodes.size() - 1;
    node.group = groups::simulation;
    node.system = std::move(system);
    if (node.system) {
        node.identity = {node.name, &detail::WorldInternals::storage(world_), &node.system->access};
        node.on_main_thread = node.system->access.exclusive;
    }
    return {*state_, node};
}

void Schedule::set_enabled(std::string_view name, bool enabled) {
    const auto* caller = static_cast<const detail::SystemIdentity*>(detail::job_context().system);
    SHOAL_REQUIRE(!caller || caller->storage != &detail::WorldInternals::storage(world_) || caller->access->exclusive,
                  detail::caller_name(), " cannot switch '", name,
                  "' while other systems may be running: give it a World& parameter");
    detail::ScheduleNode& node = **detail::find_node(state_->nodes, name);
    if (std::exchange(node.enabled, enabled) != enabled && state_->probe && node.is_simulation())
        state_->probe->after_switch(name, enabled);
}

void Schedule::set_probe(ScheduleProbe* probe) {
    SHOAL_REQUIRE(!state_->running, "cannot change the probe of a schedule that is running");
    SHOAL_REQUIRE(!probe || !state_->probe, "this schedule has a probe already");
    state_->probe = probe;
}

Status Schedule::validate() { return state_->sort(); }

void Schedule::run(std::string_view group) {
    SHOAL_REQUIRE(!state_->running, detail::caller_name(), " cannot run '", group,
                  "' while its schedule is running. A system that takes World& can run a Schedule of its own");
    validate().require();
    state_->running = true;
    const detail::ScopeGuard finish([&] {
        state_->running = false;
        state_->scratch.reset();
    });
    detail::ExecutionPlan& plan = state_->plan_for(group, world_);
    if (state_->probe) state_->probe->before_group(group);
    plan.run({world_, state_->scratch, state_->probe});
}

std::vector<SystemReport> Schedule::report() {
    validate().require();
    std::vector<SystemReport> reports;
    for (const detail::ScheduleNode* node : state_->systems()) {
        std::size_t entities = 0;
        for (const detail::QueryView* query : node->system->queries) entities += query->row_count();
        const detail::Access& access = node->system->access;
        const auto is_state_write = [](const detail::DataAccess& use) { return use.write && !use.type->transient; };
        reports.push_back({node->name, node->group, node->effectively_enabled(), node->runs, node->total_time,
                           node->skipped, entities, node->is_simulation(), access.exclusive,
                           node->system->commands || std::ranges::any_of(access.uses, is_state_write)});
    }
    return reports;
}

}  // namespace shoal
