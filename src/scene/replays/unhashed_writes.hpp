#pragma once

#include <shoal/ecs/world.hpp>

#include <map>
#include <set>

namespace shoal::detail {

/// Finds the types that ticks write and that no hash sees, since they are neither reflected nor transient.
class UnhashedWrites {
public:
    void before_tick(const World& world);
    /// Warns of each type that it finds for the first time.
    void after_tick(const World& world);

    const std::set<std::string>& names() const { return names_; }

private:
    bool is_candidate(const TypeInfo& type) const;
    /// How many entities have each candidate.
    std::map<const TypeInfo*, std::size_t> count_holders(const World& world) const;
    void report(const TypeInfo& type);

    Checkpoint tick_began_ = {};
    std::map<const TypeInfo*, std::size_t> holders_before_;
    std::map<const TypeInfo*, std::string> singletons_before_;
    TypeMap<bool> reported_;
    std::set<std::string> names_;
};

}  // namespace shoal::detail
