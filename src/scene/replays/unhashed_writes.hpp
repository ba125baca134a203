#pragma once

#include <shoal/ecs/world.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace shoal::detail {

/// Finds the blind spots of a recording or a sync test: types that the simulation writes, but that have no hash since
/// they are not reflected. Transient types are no state, and are ignored.
class UnhashedWrites {
public:
    /// `user` names in warnings what cannot compare the types, such as "a replay".
    explicit UnhashedWrites(const char* user) : user_(user) {}

    /// Remembers what `after_tick` compares with.
    void before_tick(const World& world);
    /// Warns of each unhashed type that the tick has written, unless an earlier tick has written it too.
    void after_tick(const World& world);
    /// Does the same for the type of an event that the tick has sent.
    void note_sent(const TypeInfo& event);

    /// The full names of the unhashed types that any tick has written so far.
    const std::set<std::string>& names() const { return names_; }

private:
    using EntityCounts = std::map<const TypeInfo*, std::size_t>;

    /// Whether a type holds state that no hash covers, and has not been reported yet.
    bool is_candidate(const TypeInfo& type) const;
    /// Calls `visit(archetype, column)` for each column whose type `is_candidate`.
    template <class F>
    void each_candidate_column(const World& world, const F& visit) const;
    void report(const TypeInfo& type, const char* verb = "writes");

    const char* user_;
    Checkpoint tick_began_ = {};
    /// How many entities had each candidate component when the tick began.
    EntityCounts counts_before_;
    /// The bytes of each candidate singleton when the tick began.
    std::map<const TypeInfo*, std::string> singletons_before_;
    std::vector<const TypeInfo*> reported_;
    std::set<std::string> names_;
};

}  // namespace shoal::detail
