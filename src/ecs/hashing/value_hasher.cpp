#include "ecs/hashing/value_hasher.hpp"

#include <shoal/core/check.hpp>
#include <shoal/core/flat_fields.hpp>
#include <shoal/ecs/entity.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace shoal::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "The lower half of an integer is taken to come first");

constexpr std::size_t word_bytes = sizeof(std::uint32_t);
/// About this many fields make a group, which keeps its tables small and still spreads the cost of ending one.
constexpr std::size_t fields_per_group = 256;

std::uint32_t word_at(const std::byte* bytes, std::size_t index = 0) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes + index * word_bytes, word_bytes);
    return word;
}

std::uint32_t key_of(std::size_t rank, bool is_upper_half) {
    return static_cast<std::uint32_t>(mix_bits(2 * rank + (is_upper_half ? 2 : 1))) | 1U;
}

bool lies_in_words(const Schema& field) {
    return field.kind < Schema::Kind::real || field.kind == Schema::Kind::entity ||
           (field.kind == Schema::Kind::real && field.size == sizeof(float));
}

[[gnu::always_inline]] inline std::uint64_t keyed_sum(const std::byte* words, std::size_t count,
                                                      const std::uint32_t* field_bits,
                                                      const std::uint32_t* magnitude_bits, const std::uint32_t* keys) {
    constexpr std::int32_t infinity = 0x7f800000;
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t word = word_at(words, i);
        // All NaNs hash alike, since their bits differ between processors.
        const bool is_nan = static_cast<std::int32_t>(word & magnitude_bits[i]) > infinity;
        sum += std::uint64_t{(word & field_bits[i]) | (is_nan ? UINT32_MAX : 0)} * keys[i];
    }
    return sum;
}

// The baseline of x86-64 has only narrow vectors, so the same loop is compiled once more. Integers give the same sum in
// any order.
#if defined(__x86_64__)
template <class... Arguments>
[[gnu::target("avx2")]] std::uint64_t keyed_sum_with_avx2(Arguments... arguments) {
    return keyed_sum(arguments...);
}
#endif

template <class... Arguments>
std::uint64_t fastest_keyed_sum(Arguments... arguments) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) return keyed_sum_with_avx2(arguments...);
#endif
    return keyed_sum(arguments...);
}

}  // namespace

ValueHasher::ValueHasher(const TypeInfo& owner, const Schema& schema, const void* sample)
    : owner_(owner), value_size_(schema.size) {
    const std::vector<FlatField> fields = flat_fields(schema, sample);
    const std::size_t least = value_size_ % word_bytes == 0 ? 1 : word_bytes;  // A group is whole words.
    group_ = std::max(least, std::bit_floor(fields_per_group / std::max<std::size_t>(fields.size(), 1)));
    const std::size_t words = group_ * value_size_ / word_bytes;
    field_bits_.resize(words);
    magnitude_bits_.resize(words);
    keys_.resize(words);

    std::vector<bool> is_upper_half(words);
    for (const FlatField& field : fields) {
        const Schema& type = *field.schema;
        if (type.kind == Schema::Kind::entity && owner != type_info<Entity>) entities_.push_back(field.offset);
        if (!lies_in_words(type)) parts_.push_back({field.offset, &type});
        for (std::size_t at = field.offset; lies_in_words(type) && at < words * word_bytes; at += value_size_) {
            for (std::size_t byte = at; byte < at + type.size; ++byte)
                field_bits_[byte / word_bytes] |= 0xffU << 8 * (byte % word_bytes);
            const std::size_t word = at / word_bytes;
            if (type.kind == Schema::Kind::real) magnitude_bits_[word] = INT32_MAX;
            if (type.size <= word_bytes || type.kind == Schema::Kind::entity) continue;
            is_upper_half[word + 1] = true;
            if (type.kind == Schema::Kind::integer) wide_integers_.push_back(word);
        }
    }
    std::ranges::sort(wide_integers_);
    for (std::size_t word = 0, rank = 0; word < words; ++word) {
        if (field_bits_[word] != 0) keys_[word] = key_of(is_upper_half[word] ? rank : ++rank, is_upper_half[word]);
    }
}

/// The hash of up to one group of values.
std::uint64_t ValueHasher::sum_words(const std::byte* first, std::size_t count) const {
    const std::size_t words = count * value_size_ / word_bytes;
    std::uint64_t sum = fastest_keyed_sum(first, words, field_bits_.data(), magnitude_bits_.data(), keys_.data());
    if (const std::size_t rest = count * value_size_ % word_bytes; rest > 0) {
        std::uint32_t word = 0;
        std::memcpy(&word, first + words * word_bytes, rest);
        sum += std::uint64_t{word & field_bits_[words]} * keys_[words];
    }
    // A negative number that would fit in one word must hash as it would there, without its upper word of ones.
    for (const std::size_t word : wide_integers_) {
        if (word >= words) break;
        if (word_at(first, word) > INT32_MAX) sum -= std::uint64_t{UINT32_MAX} * keys_[word + 1];
    }
    return sum;
}

void ValueHasher::refuse_placeholders(const std::byte* first, std::size_t count) const {
    std::uint32_t indices = 0;
    for (const std::size_t offset : entities_) {
        for (std::size_t i = 0; i < count; ++i) indices |= word_at(first + i * value_size_ + offset);
    }
    if (!Entity{indices}.is_placeholder()) return;
    fail({"a ", owner_.name,
          " holds a placeholder that was written to it directly, and so was never replaced. Record the value in "
          "the Commands that made the placeholder, with set()"});
}

void ValueHasher::add_part(Hasher& hasher, Part& part, const std::byte* field) {
    const Schema& schema = *part.schema;
    if (schema.kind != Schema::Kind::list || schema.sharing) return hash_value(hasher, schema, field);
    const auto [first, count] = schema.elements(field);
    hasher.add(count);
    if (count == 0) return;
    if (!part.elements) part.elements.reset(new ValueHasher(owner_, schema.element(), first));
    part.elements->add(hasher, static_cast<const std::byte*>(first), count);
}

void ValueHasher::add(Hasher& hasher, const std::byte* first, std::size_t count) {
    for (std::size_t done = 0; done < count; done += group_) {
        const std::byte* const values = first + done * value_size_;
        const std::size_t in_group = std::min(group_, count - done);
        hasher.add(sum_words(values, in_group));
        refuse_placeholders(values, in_group);
        for (Part& part : parts_) {
            for (std::size_t i = 0; i < in_group; ++i) add_part(hasher, part, values + i * value_size_ + part.offset);
        }
    }
}

}  // namespace shoal::detail
