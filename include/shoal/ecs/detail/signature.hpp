#pragma once

#include <shoal/ecs/detail/component.hpp>

namespace shoal::detail {

// `parameters_of` gives the parameter types of a callable. It is only declared, for use inside decltype.
template <class R, class... Ps>
Types<Ps...> parameters_of(R (*)(Ps...));
template <class R, class C, class... Ps>
Types<Ps...> parameters_of(R (C::*)(Ps...));
template <class R, class C, class... Ps>
Types<Ps...> parameters_of(R (C::*)(Ps...) const);
template <class F>
auto parameters_of(const F&) -> decltype(detail::parameters_of(&F::operator()));

/// A generic callable with one more overload, the probe. Which overload wins shows how the callable takes an argument.
template <class F, class... Ps>
struct WithProbeOverload : F {
    using F::operator();
    WithProbeOverload* operator()(Ps...);
};

/// Whether a generic callable takes the argument at `position` by value. The probe overload takes a `const volatile`
/// reference there, which loses to every other reference and ties with a copy. A tie goes to the probe, since it is no
/// template.
template <class F, std::size_t position, class... Arguments, std::size_t... index>
constexpr bool takes_a_copy(Types<Arguments...> /*arguments*/, std::index_sequence<index...> /*indices*/) {
    using Both = WithProbeOverload<
        F, std::conditional_t<index == position, const volatile std::remove_reference_t<Arguments>&, Arguments>...>;
    if constexpr (requires(Both& both) {
                      requires std::is_same_v<decltype(both(std::declval<Arguments>()...)), Both*>;
                  }) {
        // The probe also beats a reference to a base class, which unlike a copy does not accept a temporary.
        return std::is_invocable_v<
            F&, std::conditional_t<index == position, std::remove_reference_t<Arguments>, Arguments>...>;
    } else {
        return false;
    }
}

/// Whether a function that can be called with `arguments` takes a writable one by value, so that its writes are lost.
/// `writable` has one flag for each of the last arguments.
template <class F, bool... writable, class... Arguments>
constexpr bool copies_a_writable([[maybe_unused]] Types<Arguments...> arguments) {
    constexpr std::size_t first = sizeof...(Arguments) - sizeof...(writable);
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
        if constexpr (requires(F& function) { detail::parameters_of(function); }) {
            constexpr auto copied = []<class... Ps>(Types<Ps...>) {
                return std::array<bool, sizeof...(Ps)>{!std::is_reference_v<Ps>...};
            }(decltype(detail::parameters_of(std::declval<F&>())){});
            return ((writable && first + index < copied.size() && copied[first + index]) || ...);
        } else if constexpr (std::is_class_v<F> && !std::is_final_v<F>) {
            [[maybe_unused]] const auto is_copied = []<std::size_t position, bool is_writable>() {
                if constexpr (is_writable) {
                    return takes_a_copy<std::remove_const_t<F>, position>(Types<Arguments...>(),
                                                                          std::index_sequence_for<Arguments...>());
                }
                return false;
            };
            return (is_copied.template operator()<first + index, writable>() || ...);
        } else {
            return false;
        }
    }(std::make_index_sequence<sizeof...(writable)>());
}

}  // namespace shoal::detail
