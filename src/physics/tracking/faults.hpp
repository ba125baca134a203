#pragma once

#include <cstdint>
#include <set>
#include <utility>

namespace shoal::detail {

/// How wrong an entity's values are. The worse comes first.
enum class Fault : std::uint8_t {
    /// Physics cannot use the entity.
    left_out,
    /// Physics uses the entity, but cannot do all that its values ask for.
    doubtful,
    none
};

/// The entities that have a Fault, so that a step need not look for them.
class Faults {
public:
    using Entry = std::pair<Fault, std::uint32_t>;

    void set(std::uint32_t index, Fault fault) {
        if (fault != Fault::none) entries_.emplace(fault, index);
        if (entries_.empty()) return;
        for (const Fault other : {Fault::left_out, Fault::doubtful}) {
            if (other != fault) entries_.erase({other, index});
        }
    }

    /// The worst fault, and the lowest entity index that has it.
    Entry worst() const { return entries_.empty() ? Entry(Fault::none, 0) : *entries_.begin(); }

private:
    std::set<Entry> entries_;
};

}  // namespace shoal::detail
