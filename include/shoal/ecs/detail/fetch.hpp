#pragma once

#include <shoal/ecs/chunk.hpp>
#include <shoal/ecs/detail/component.hpp>
#include <shoal/ecs/detail/query_cursor.hpp>
#include <shoal/ecs/relations.hpp>
#include <shoal/ecs/toggle.hpp>

#include <utility>

// A *fetch* turns the arrays that a QueryCursor finds into an argument of the user's function. Each fetch consumes
// `width` arrays. Its `element` makes the argument for one row, and its `chunk` the argument for a whole chunk.
namespace shoal::detail {

/// Whether T has one value for a whole chunk.
template <class T>
inline constexpr bool is_per_chunk = is_shared<T> || is_kind<T, ComponentKind::chunk>;

template <class T>
struct FetchRequired {
    static constexpr std::size_t width = 1;

    static T& element(void* const* arrays, std::size_t row) {
        return static_cast<T*>(*arrays)[is_per_chunk<T> ? 0 : row];
    }

    static decltype(auto) chunk(void* const* arrays, [[maybe_unused]] std::size_t rows) {
        if constexpr (is_per_chunk<T>) {
            return element(arrays, 0);
        } else {
            return std::span<T>(static_cast<T*>(*arrays), rows);
        }
    }
};

template <class T>
struct FetchOptional {
    static constexpr std::size_t width = 1;

    static T* element(void* const* arrays, std::size_t row) {
        return *arrays ? &FetchRequired<T>::element(arrays, row) : nullptr;
    }

    static auto chunk(void* const* arrays, [[maybe_unused]] std::size_t rows) {
        if constexpr (is_per_chunk<T>) {
            return element(arrays, 0);
        } else {
            return FetchRequired<T>::chunk(arrays, *arrays ? rows : 0);
        }
    }
};

template <class T>
    requires is_sparse<T>
struct FetchRequired<T> {
    static constexpr std::size_t width = 1;

    static T& element(void* const* arrays, std::size_t row) {
        return reinterpret_cast<T*>(
            static_cast<const SparseChunk*>(*arrays)->values)[is_tag<std::remove_const_t<T>> ? 0 : row];
    }
    static Rows<T&> chunk(void* const* arrays, std::size_t rows) { return {&checked_element, arrays, rows}; }

private:
    static T& checked_element(void* const* arrays, std::size_t row) {
        SHOAL_REQUIRE(has_row(static_cast<const SparseChunk*>(*arrays)->present, row), "row ", row, " has no ",
                      type_info<std::remove_const_t<T>>.name, ". Ask Chunk::matches first");
        return element(arrays, row);
    }
};

template <class T>
    requires is_sparse<T>
struct FetchOptional<T> {
    static constexpr std::size_t width = 1;

    static T* element(void* const* arrays, std::size_t row) {
        const auto* const part = static_cast<const SparseChunk*>(*arrays);
        return part && has_row(part->present, row) ? &FetchRequired<T>::element(arrays, row) : nullptr;
    }
    static Rows<T*> chunk(void* const* arrays, std::size_t rows) { return {&element, arrays, rows}; }
};

/// The fetch of a `PairsOf`. Its arrays are the relation's SparseChunk and the cursor.
template <class Pairs, bool optional>
struct FetchPairs {
    static constexpr std::size_t width = 2;

    static Pairs element(void* const* arrays, std::size_t row) {
        const auto* const part = static_cast<const SparseChunk*>(arrays[0]);
        const auto& cursor = *static_cast<const QueryCursor*>(arrays[1]);
        const bool has_pairs = !optional || (part && has_row(part->present, row));
        return {cursor.storage(), cursor.chunk().entities[row],
                has_pairs ? reinterpret_cast<const PairList*>(part->values) + row : nullptr};
    }
    static Rows<Pairs> chunk(void* const* arrays, std::size_t rows) {
        return {&FetchPairs<Pairs, true>::element, arrays, rows};
    }
};

template <class T>
struct FetchToggle {
    static constexpr std::size_t width = 1;

    static Toggle<T> element(void* const* arrays, std::size_t row) {
        return Toggle<T>(Bit(static_cast<std::uint64_t*>(*arrays), row));
    }
    static Rows<Toggle<T>> chunk(void* const* arrays, std::size_t rows) { return {&element, arrays, rows}; }
};

/// A fetch, with the offset of its arrays among those of the whole query or aspect.
template <class Fetch, std::size_t offset>
struct FetchAt {
    using Element = decltype(Fetch::element(nullptr, 0));
    using ChunkArgument = decltype(Fetch::chunk(nullptr, 0));

    static Element element(void* const* arrays, std::size_t row) { return Fetch::element(arrays + offset, row); }
    static ChunkArgument chunk(void* const* arrays, std::size_t rows) { return Fetch::chunk(arrays + offset, rows); }
};

template <std::size_t offset, class... Placed>
constexpr Types<Placed...> assign_offsets(Types<Placed...> placed, Types<> /*rest*/) {
    return placed;
}

/// Turns a list of fetches into a list of `FetchAt`, by adding up their widths.
template <std::size_t offset, class... Placed, class Next, class... Rest>
constexpr auto assign_offsets(Types<Placed...> /*placed*/, Types<Next, Rest...> /*rest*/) {
    return assign_offsets<offset + Next::width>(Types<Placed..., FetchAt<Next, offset>>{}, Types<Rest...>{});
}

/// Whether the aspect T holds by value the component that the fetch `Tested` passes for writing, so that writes would
/// be lost.
template <class T, class Tested, class... Placed>
constexpr bool copies_writable_member() {
    using Value = std::remove_reference_t<typename Tested::Element>;
    return is_writable_reference<typename Tested::Element> && requires {
        T{std::declval<std::conditional_t<std::is_same_v<Placed, Tested>, Value, typename Placed::Element>>()...};
    };
}

template <class T, class Fetches>
struct FetchAspect;

template <class T, class... Fetch>
struct FetchAspect<T, Types<Fetch...>> {
    static constexpr std::size_t width = (0 + ... + Fetch::width);

    static T element([[maybe_unused]] void* const* arrays, [[maybe_unused]] std::size_t row) {
        return [&]<class... Placed>(Types<Placed...>) {
            constexpr bool fits = requires { T{Placed::element(arrays, row)...}; };
            static_assert(fits,
                          "An aspect needs a member for each of its terms that passes something, in order: T& for T, "
                          "const T& for const T, a pointer for Optional");
            static_assert(!fits || !(copies_writable_member<T, Placed, Placed...>() || ...),
                          "An aspect holds a copy of a component that it writes, so the write would be lost. Make that "
                          "member T&, or its term const T");
            if constexpr (fits) {
                return T{Placed::element(arrays, row)...};
            } else {
                return *static_cast<T*>(*arrays);  // Never compiled into a program; it spares the user a second error.
            }
        }(assign_offsets<0>(Types<>{}, Types<Fetch...>{}));
    }
    static Rows<T> chunk(void* const* arrays, std::size_t rows) { return {&element, arrays, rows}; }
};

}  // namespace shoal::detail
