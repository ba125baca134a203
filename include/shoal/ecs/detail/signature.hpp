#pragma once

#include <shoal/ecs/detail/component.hpp>

namespace shoal::detail {

// Declared only, to read the parameters off a function's type.
template <class R, class... Ps>
Types<Ps...> parameters_of(R (*)(Ps...));
template <class R, class C, class... Ps>
Types<Ps...> parameters_of(R (C::*)(Ps...));
template <class R, class C, class... Ps>
Types<Ps...> parameters_of(R (C::*)(Ps...) const);
template <class F>
auto parameters_of(const F&) -> decltype(detail::parameters_of(&F::operator()));

/// Whether a function takes one of these writable arguments by value, so that what it writes is lost. They are its last
/// parameters. A generic function is given the benefit of the doubt.
template <class F, class... Arguments>
constexpr bool copies_a_writable() {
    if constexpr (requires(F& function) { detail::parameters_of(function); }) {
        return []<class... Ps>(Types<Ps...>) {
            constexpr std::array<bool, sizeof...(Ps)> copied{!std::is_reference_v<Ps>...};
            constexpr std::array<bool, sizeof...(Arguments)> writable{is_writable_reference<Arguments>...};
            for (std::size_t i = 1; i <= writable.size(); ++i) {
                if (i > copied.size()) break;
                if (writable[writable.size() - i] && copied[copied.size() - i]) return true;
            }
            return false;
        }(decltype(detail::parameters_of(std::declval<F&>())){});
    } else {
        return false;
    }
}

}  // namespace shoal::detail
