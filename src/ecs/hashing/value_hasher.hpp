#pragma once

#include <shoal/core/reflect.hpp>

#include <memory>
#include <vector>

namespace shoal::detail {

/// Hashes many values of one reflected type at a time, with the same result on every platform.
///
/// The fields are first gathered into 32-bit words, which drops padding and the sizes of integers. Values that are
/// nothing but floats are such words already, and are hashed where they lie.
class ValueHasher {
public:
    /// `sample` is any value of the type, from which the offsets of the fields are taken.
    ValueHasher(const TypeInfo& type, const void* sample);

    /// Takes in `count` consecutive values, which must stay in place until `finish`. Fails a check if one holds a
    /// placeholder, whose bits depend on the recording thread and so must never become state.
    void add(const std::byte* first, std::size_t count);
    /// The hash of the values that were added since the last call.
    std::uint64_t finish();

private:
    struct Part {
        std::size_t offset;
        const Schema* schema;
        /// How many floats follow each other from `offset` on, or 0 if the part is of another kind.
        std::size_t floats;
        /// For a list that can grow, the hasher of its elements. It is made when the first is met.
        std::unique_ptr<ValueHasher> elements = nullptr;
    };

    ValueHasher(const Schema& schema, const void* sample);
    static std::uint64_t hash_list(Part& part, const void* list);
    void gather(const std::byte* first, std::size_t count);

    /// The type, if its values may hold an Entity. Otherwise null.
    const TypeInfo* referring_type_ = nullptr;
    std::size_t value_size_;
    std::vector<Part> parts_;
    std::size_t words_per_value_ = 0;
    bool is_all_floats_ = false;
    /// The first run of values if they are all floats and no other has followed.
    const std::byte* in_place_ = nullptr;
    std::size_t in_place_count_ = 0;
    std::vector<std::uint32_t> words_;
};

}  // namespace shoal::detail
