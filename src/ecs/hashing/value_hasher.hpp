#pragma once

#include <shoal/core/reflect.hpp>

#include <memory>
#include <vector>

namespace shoal::detail {

/// Hashes many values of one reflected type where they lie, with the same result on every platform.
///
/// A group of values is read as 32-bit words, and its hash is the sum of each word times a random key (multilinear
/// hashing), which compilers vectorise. Keys go by a word's rank among those that hold fields, and a word of zeros adds
/// nothing. So neither padding nor the width of a `size_t` or a `long` plays a part.
class ValueHasher {
public:
    /// `sample` is any value of the type, from which the offsets of the fields are taken.
    ValueHasher(const TypeInfo& type, const void* sample) : ValueHasher(type, type.schema(), sample) {}

    /// Adds `count` consecutive values to a hash. Fails a check if one holds a placeholder, whose bits depend on the
    /// recording thread and so must never become state.
    void add(Hasher& hasher, const std::byte* first, std::size_t count);

    /// Whether the values are nothing but words. Any number of threads may then call `add` at once.
    bool is_flat() const { return parts_.empty(); }

private:
    /// A field that is hashed by itself: a double, a string, or a list that can grow.
    struct Part {
        std::size_t offset;
        const Schema* schema;
        /// For a list, the hasher of its elements. It is made when the first is met.
        std::unique_ptr<ValueHasher> elements = nullptr;
    };

    ValueHasher(const TypeInfo& owner, const Schema& schema, const void* sample);
    std::uint64_t sum_words(const std::byte* first, std::size_t count) const;
    void refuse_placeholders(const std::byte* first, std::size_t count) const;
    void add_part(Hasher& hasher, Part& part, const std::byte* field);

    /// The component or singleton that the values are, or are elements in.
    const TypeInfo& owner_;
    std::size_t value_size_;
    /// The number of values in a group.
    std::size_t group_ = 1;

    // For each word of a group: its bits that belong to fields, those of its magnitude if it is a float, and its key.
    std::vector<std::uint32_t> field_bits_;
    std::vector<std::uint32_t> magnitude_bits_;
    std::vector<std::uint32_t> keys_;

    /// The lower word of each signed 64-bit integer in a group.
    std::vector<std::size_t> wide_integers_;
    /// The offsets of the Entity fields in a value.
    std::vector<std::size_t> entities_;
    std::vector<Part> parts_;
};

}  // namespace shoal::detail
