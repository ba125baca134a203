#include "ecs/shared_values.hpp"

#include "ecs/running_systems.hpp"

namespace shoal::detail {

// Values that compare equal but hash apart, as 0 and -0 do, stay apart. Otherwise the state hash would depend on which
// of them the world met first.
const void* SharedValues::intern(const TypeInfo& type, const void* value) {
    Hasher hasher;
    hasher.add(type.hash);
    if (type.schema) hash_value(hasher, type.schema(), value);

    const std::lock_guard lock(mutex_);
    for (auto [entry, end] = by_hash_.equal_range(hasher.value()); entry != end; ++entry) {
        ValueCopy& known = entry->second;
        if (known.type() == type && type.operations.equal(known.get(), value)) return known.get();
    }
    SHOAL_REQUIRE(type.operations.equal(value, value), caller_name(), " cannot share a value of ", type.name,
                  " that does not equal itself. Does it hold a NaN?");
    return by_hash_
        .emplace(std::piecewise_construct, std::forward_as_tuple(hasher.value()), std::forward_as_tuple(type, value))
        ->second.get();
}

}  // namespace shoal::detail
