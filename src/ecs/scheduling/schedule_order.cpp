#include "ecs/scheduling/schedule_order.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <unordered_map>

namespace shoal::detail {
namespace {

/// Says that `earlier` must run before another member of its group. `reason` words that for the error about a cycle.
struct OrderConstraint {
    ScheduleNode* earlier;
    std::string reason;
};

/// The ordering constraints of a schedule, keyed by the node that must run later.
using OrderConstraints = std::unordered_map<const ScheduleNode*, std::vector<OrderConstraint>>;

Result<ScheduleNode*> resolve(ScheduleNodes& nodes, const ScheduleNode& from, const char* relation,
                              std::string_view name) {
    Result<ScheduleNode*> found = find_node(nodes, name);
    if (!found) return Error{concat({"'", from.name, "' is placed ", relation, " an ", found.error().message})};
    return found;
}

Status link_groups(ScheduleNodes& nodes) {
    for (ScheduleNode& node : nodes) {
        node.parent = nullptr;
        node.children.clear();
        node.waits_for.clear();
    }
    for (ScheduleNode& node : nodes) {
        if (node.group.empty()) continue;
        const Result<ScheduleNode*> found = resolve(nodes, node, "in", node.group);
        if (!found) return found.error();
        ScheduleNode& group = **found;
        if (group.system)
            return Error{concat({"'", node.name, "' is placed in '", group.name, "', which is no group"})};
        if (group.is_within(node)) {
            std::string cycle = concat({"the groups form a cycle: '", node.name, "'"});
            for (const ScheduleNode* step = &group; step; step = step->parent)
                cycle += concat({" in '", step->name, "'"});
            return Error{cycle};
        }
        node.parent = &group;
        group.children.push_back(&node);
    }
    return {};
}

/// Records that `earlier` runs before `later`. If they are in different groups, the constraint is put on their two
/// ancestors that are siblings.
Status add_order(OrderConstraints& constraints, ScheduleNode& earlier, ScheduleNode& later) {
    std::string reason = concat({"'", earlier.name, "' before '", later.name, "'"});
    if (&earlier == &later) return Error{"the order has a cycle: " + reason};
    if (earlier.is_within(later) || later.is_within(earlier)) {
        return Error{concat({"cannot run ", reason, ": one contains the other"})};
    }
    for (ScheduleNode* a = &earlier; a->parent; a = a->parent) {
        for (const ScheduleNode* b = &later; b->parent; b = b->parent) {
            if (a->parent != b->parent) continue;
            if (a != &earlier || b != &later) reason += concat({" (so '", a->name, "' before '", b->name, "')"});
            constraints[b].push_back({a, std::move(reason)});
            later.waits_for.push_back(&earlier);
            return {};
        }
    }
    return Error{concat({"cannot run ", reason, ": no group contains both"})};
}

Status collect_constraints(ScheduleNodes& nodes, OrderConstraints& constraints) {
    for (ScheduleNode& node : nodes) {
        for (const bool before : {true, false}) {
            for (const std::string& name : before ? node.before : node.after) {
                const Result<ScheduleNode*> other = resolve(nodes, node, before ? "before" : "after", name);
                if (!other) return other.error();
                Status added = before ? add_order(constraints, node, **other) : add_order(constraints, **other, node);
                if (!added) return added;
            }
        }
    }
    for (const ScheduleNode& node : nodes) {
        if (!node.parent) continue;
        for (ScheduleNode* sibling : node.parent->children) {
            if (sibling->phase >= node.phase) continue;
            const bool first = sibling->phase == ScheduleNode::Phase::first;
            constraints[&node].push_back({sibling, concat({"'", sibling->name, "' before '", node.name, "' (which ",
                                                           first ? "first()" : "last()", " asks for)"})});
        }
        // Prerequisites are visited in the order of adding, so that a constraint which holds anyway moves nothing.
        std::ranges::sort(constraints[&node], {}, [](const OrderConstraint& constraint) {
            return std::tie(constraint.earlier->added_as, constraint.reason);
        });
    }
    return {};
}

/// A stable topological sort: each member of a group comes after whatever must precede it, and otherwise in the order
/// of adding.
class GroupSorter {
public:
    explicit GroupSorter(OrderConstraints& constraints) : constraints_(constraints) {}

    Status sort(ScheduleNode& group) {
        for (ScheduleNode* member : group.children) {
            if (Status placed = place(*member); !placed) return placed;
        }
        group.children = std::exchange(sorted_, {});
        return {};
    }

private:
    struct Step {
        const ScheduleNode* node;
        const OrderConstraint* constraint;
    };

    Status place(ScheduleNode& node) {
        if (std::ranges::count(sorted_, &node) > 0) return {};
        if (std::ranges::count(path_, &node, &Step::node) > 0) return cycle_through(node);
        for (const OrderConstraint& constraint : constraints_[&node]) {
            path_.push_back({&node, &constraint});
            if (Status placed = place(*constraint.earlier); !placed) return placed;
            path_.pop_back();
        }
        sorted_.push_back(&node);
        return {};
    }

    /// The error for a cycle through `node`. `path_` leads from later to earlier nodes, so it is read backwards.
    Error cycle_through(const ScheduleNode& node) const {
        std::string message = "the order has a cycle: ";
        for (auto step = path_.rbegin();; ++step) {
            message += step->constraint->reason;
            if (step->node == &node) return {message};
            message += ", ";
        }
    }

    OrderConstraints& constraints_;
    std::vector<ScheduleNode*> sorted_;
    std::vector<Step> path_;
};

}  // namespace

Result<ScheduleNode*> find_node(ScheduleNodes& nodes, std::string_view name) {
    const auto found = std::ranges::find(nodes, name, &ScheduleNode::name);
    if (found != nodes.end()) return &*found;
    std::vector<std::string_view> known;
    for (const ScheduleNode& node : nodes) known.push_back(node.name);
    return unknown_name("system or group", name, known);
}

Status sort_nodes(ScheduleNodes& nodes) {
    OrderConstraints constraints;
    if (Status linked = link_groups(nodes); !linked) return linked;
    if (Status collected = collect_constraints(nodes, constraints); !collected) return collected;
    GroupSorter sorter(constraints);
    for (ScheduleNode& node : nodes) {
        if (Status sorted = sorter.sort(node); !sorted) return sorted;
    }
    return {};
}

std::vector<ScheduleNode*> leaves_of(ScheduleNode& node) {
    if (node.children.empty()) return {&node};
    std::vector<ScheduleNode*> leaves;
    for (ScheduleNode* child : node.children) std::ranges::copy(leaves_of(*child), std::back_inserter(leaves));
    return leaves;
}

}  // namespace shoal::detail
