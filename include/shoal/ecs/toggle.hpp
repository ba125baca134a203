#pragma once

#include <shoal/ecs/detail/bit.hpp>

#include <type_traits>

namespace shoal {

/// A query term, and the argument that it passes: the enable bit of an enableable component. It matches every entity
/// that has the component, on or off. `Toggle<const T>` only reads.
template <class T>
class Toggle {
public:
    explicit Toggle(detail::Bit bit) : bit_(bit) {}

    bool enabled() const { return bit_.get(); }

    void set_enabled(bool enabled) const {
        static_assert(!std::is_const_v<T>, "Toggle<const T> only reads: ask for Toggle<T> to switch the component");
        bit_.set_from_any_thread(enabled);
    }

private:
    detail::Bit bit_;
};

}  // namespace shoal
