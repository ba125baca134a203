#include <shoal/ecs/detail/access.hpp>

#include <shoal/ecs/detail/query_state.hpp>
#include <shoal/jobs/detail/context.hpp>

#include <algorithm>

#include "ecs/scheduling/running_systems.hpp"

namespace shoal::detail {
namespace {

const SystemIdentity* current_system() { return static_cast<const SystemIdentity*>(job_context().system); }

bool same_data(const DataAccess& a, const DataAccess& b) { return a.singleton == b.singleton && *a.type == *b.type; }

std::string describe(const DataAccess& use) {
    return concat({use.write ? "writes " : "reads ", use.singleton ? "the singleton " : "", use.type->name});
}

/// The phrase that names `system`, and says whether it reads or writes the data of `use`.
std::string describe_conflict(const SystemIdentity& system, const DataAccess& use) {
    const bool writes = system.access->permits({use.type, true, use.singleton});
    return concat({"system '", system.name, "', which ", writes ? "writes" : "reads", " it"});
}

[[noreturn]] void fail_undeclared(const SystemIdentity& system, const DataAccess& use) {
    std::string conflicts;
    for (const SystemIdentity* other : system.may_overlap) {
        if (other->access->conflicts_with(use)) {
            conflicts +=
                concat({conflicts.empty() ? ", and so may race with " : ", and ", describe_conflict(*other, use)});
        }
    }
    const std::string type = concat({use.write ? "" : "const ", use.type->name});
    const char* const lookup = use.type->kind == ComponentKind::relation ? "RelationLookup<" : "Lookup<";
    fail({"system '", system.name, "' ", describe(use), " without declaring it", conflicts,
          ". Give it a parameter such as ", use.singleton ? type + "&" : lookup + type + ">",
          use.write ? ", or ask for const if it only reads" : ""});
}

void verify_inside_loop(const QueryState& loop, const DataAccess& use, const Archetype& target) {
    SHOAL_REQUIRE(!use.write, caller_name(), " ", describe(use),
                  " from inside a parallel query, where two threads may reach the same value. Ask for const if it only "
                  "reads; otherwise use each(), or Lookup::assume_disjoint() if the targets never coincide");
    const bool written =
        std::ranges::any_of(loop.uses(), [&](const DataAccess& own) { return own.write && same_data(own, use); });
    const bool may_have = is_stored_sparsely(use.type->kind) || target.has(*use.type);
    SHOAL_REQUIRE(!written || !may_have || !loop.matches(target), caller_name(), " ", describe(use),
                  " of an entity while its parallel query writes it, so the value would depend on timing. Copy the "
                  "values first, or leave those entities out of the query");
}

}  // namespace

bool Access::permits(const DataAccess& use) const {
    if (exclusive || !holds_data(*use.type) || (reads_all && !use.write)) return true;
    return std::ranges::any_of(uses,
                               [&](const DataAccess& own) { return same_data(own, use) && (own.write || !use.write); });
}

bool Access::conflicts_with(const DataAccess& use) const {
    if (exclusive || (reads_all && use.write)) return true;
    return std::ranges::any_of(uses,
                               [&](const DataAccess& own) { return same_data(own, use) && (own.write || use.write); });
}

bool Access::conflicts_with(const Access& other) const {
    return exclusive || other.exclusive ||
           std::ranges::any_of(other.uses, [&](const DataAccess& use) { return conflicts_with(use); }) ||
           std::ranges::any_of(uses, [&](const DataAccess& use) { return other.conflicts_with(use); });
}

std::string caller_name() {
    const SystemIdentity* system = current_system();
    return system ? concat({"system '", system->name, "'"}) : "the program";
}

void verify_use(const Storage& storage, const DataAccess& use, const Archetype* target) {
    const SystemIdentity* system = current_system();
    if (!system || system->storage != &storage) {
        storage.running_systems().verify_outside_use(use);
    } else if (!system->access->permits(use)) {
        fail_undeclared(*system, use);
    }
    const auto* loop = static_cast<const QueryState*>(job_context().loop);
    if (!loop || &loop->storage() != &storage || !holds_data(*use.type)) return;
    SHOAL_REQUIRE(!use.write || use.singleton || !loop->watches_changes(*use.type), caller_name(), " ", describe(use),
                  " from inside a parallel query that has it under Changed, so which chunks count as changed would "
                  "depend on timing. Write it through the query, or in a second loop");
    if (target) verify_inside_loop(*loop, use, *target);
}

void RunningSystems::enter(const SystemIdentity& system) {
    const std::lock_guard lock(mutex_);
    for (const SystemIdentity* other : running_) {
        for (const DataAccess& use : system.access->uses) {
            SHOAL_REQUIRE(!other->access->conflicts_with(use), "system '", system.name, "' ", describe(use),
                          " at the same time as ", describe_conflict(*other, use),
                          ". Put both in one Schedule, or run their schedules in turn");
        }
        SHOAL_REQUIRE(!other->access->conflicts_with(*system.access), "system '", system.name,
                      "' reads the whole world while system '", other->name, "' is writing to it");
    }
    running_.push_back(&system);
    any_ = true;
}

void RunningSystems::leave(const SystemIdentity& system) {
    const std::lock_guard lock(mutex_);
    std::erase(running_, &system);
    any_ = !running_.empty();
}

void RunningSystems::verify_outside_use(const DataAccess& use) {
    if (!any_) return;
    const std::lock_guard lock(mutex_);
    for (const SystemIdentity* system : running_) {
        SHOAL_REQUIRE(!system->access->conflicts_with(use), caller_name(), " ", describe(use),
                      " from outside the world's schedule, at the same time as ", describe_conflict(*system, use));
    }
}

}  // namespace shoal::detail
