#include "ecs/scheduling/sync_points.hpp"

#include <shoal/ecs/schedule_probe.hpp>
#include <shoal/jobs/detail/context.hpp>

#include <algorithm>

#include "ecs/scheduling/schedule_order.hpp"

namespace shoal::detail {
namespace {

using Nodes = std::vector<ScheduleNode*>;

/// A sync point: a step with exclusive access that applies the command buffers of some systems, in the order of those
/// systems.
class SyncPoint final : public System {
public:
    explicit SyncPoint(Nodes recorders) : recorders_(std::move(recorders)) { access.exclusive = true; }

    void create(World& /*world*/) override {}
    bool matched(const World& /*world*/) const override { return true; }
    void finish(World& /*world*/, bool /*completed*/) override {}
    void destroy(World& /*world*/) override {}

    void update(const RunContext& sources) override {
        JobContext& context = job_context();
        for (ScheduleNode* node : recorders_) {
            // Playback runs under the name of the system that recorded the commands, so that a failed check names that
            // system.
            const SystemIdentity recorder{node->name, node->identity.storage, &access};
            const ScopeGuard restore([&, outer = std::exchange(context.system, &recorder)] { context.system = outer; });
            SkippedCommands skipped = node->system->commands->apply();
            if (node->skipped.count == 0) node->skipped.first = std::move(skipped.first);
            node->skipped.count += skipped.count;
            if (sources.probe) sources.probe->after_commands(node->name);
        }
    }

private:
    Nodes recorders_;
};

enum class Stage : std::uint8_t { start, end, after_last };

Stage stage_of(const ScheduleNode& recorder) {
    if (recorder.applies_at_start) return Stage::start;
    const ScheduleNode* member = &recorder;
    while (member && member->parent != recorder.applied_by) member = member->parent;
    return member && member->phase == ScheduleNode::Phase::last ? Stage::after_last : Stage::end;
}

class StepLister {
public:
    StepLister(std::span<ScheduleNode* const> systems, ScheduleNodes& points) : systems_(systems), points_(points) {}

    Nodes list(ScheduleNode& root) && {
        add(root);
        // A system that is run alone has no group around it, so its commands are applied right after it.
        if (root.system && root.system->commands && root.applies_in.empty()) add_point({&root});
        return std::move(steps_);
    }

private:
    void add(ScheduleNode& node) {
        add_point(node, Stage::start);
        if (node.children.empty()) steps_.push_back(&node);
        const auto last = std::ranges::find(node.children, ScheduleNode::Phase::last, &ScheduleNode::phase);
        for (ScheduleNode* child : std::span(node.children.begin(), last)) add(*child);
        add_point(node, Stage::end);
        for (ScheduleNode* child : std::span(last, node.children.end())) add(*child);
        add_point(node, Stage::after_last);
    }

    void add_point(const ScheduleNode& group, Stage stage) {
        Nodes recorders;
        for (ScheduleNode* system : systems_) {
            if (system->applied_by == &group && stage_of(*system) == stage) recorders.push_back(system);
        }
        if (!recorders.empty()) add_point(std::move(recorders));
    }

    void add_point(Nodes recorders) {
        ScheduleNode& point = points_.emplace_back();
        point.identity = {"commands", recorders.front()->identity.storage};
        point.system = std::make_unique<SyncPoint>(std::move(recorders));
        point.identity.access = &point.system->access;
        point.on_main_thread = true;
        steps_.push_back(&point);
    }

    std::span<ScheduleNode* const> systems_;
    ScheduleNodes& points_;
    Nodes steps_;
};

}  // namespace

Status link_sync_points(ScheduleNodes& nodes) {
    for (ScheduleNode& node : nodes) {
        if (!node.system || !node.system->commands) continue;
        node.applied_by = node.parent;
        if (node.applies_in.empty()) continue;
        const Result<ScheduleNode*> group = find_node(nodes, node.applies_in);
        if (!group) return Error{concat({"'", node.name, "' applies its commands in an ", group.error().message})};
        if ((*group)->system) {
            return Error{
                concat({"'", node.name, "' applies its commands in '", node.applies_in, "', which is no group"})};
        }
        node.applied_by = *group;
    }
    return {};
}

std::vector<ScheduleNode*> steps_of(ScheduleNode& root, std::span<ScheduleNode* const> systems, ScheduleNodes& points) {
    return StepLister(systems, points).list(root);
}

}  // namespace shoal::detail
