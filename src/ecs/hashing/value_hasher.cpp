#include "ecs/hashing/value_hasher.hpp"

#include <shoal/core/check.hpp>
#include <shoal/core/flat_fields.hpp>

#include <algorithm>
#include <array>
#include <cstring>

#include "ecs/structural/entity_references.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t stripe_words = 128;

constexpr std::array<std::uint32_t, stripe_words> stripe_keys = [] {
    std::array<std::uint32_t, stripe_words> keys{};
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<std::uint32_t>(mix_bits(i + 1));
    return keys;
}();

std::uint32_t word_at(const std::byte* bytes, std::size_t index = 0) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

/// The bits of a float, but one pattern for every NaN, since those differ between processors.
std::uint32_t canonical_float(std::uint32_t bits) {
    constexpr std::int32_t infinity = 0x7f800000;
    return bits | (static_cast<std::int32_t>(bits & INT32_MAX) > infinity ? UINT32_MAX : 0);
}

/// The NH function of UMAC: a sum of products of keyed words, which compilers vectorise.
template <bool floats>
std::uint64_t hash_stripe(const std::byte* words) {
    const auto keyed = [&](std::size_t i) {
        return (floats ? canonical_float(word_at(words, i)) : word_at(words, i)) + stripe_keys[i];
    };
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < stripe_words / 2; ++i) sum += std::uint64_t{keyed(i)} * keyed(i + stripe_words / 2);
    return sum;
}

template <bool floats>
std::uint64_t hash_words(const std::byte* words, std::size_t count) {
    Hasher hasher;
    hasher.add(count);
    for (; count >= stripe_words; count -= stripe_words, words += sizeof stripe_keys)
        hasher.add(hash_stripe<floats>(words));
    for (std::size_t i = 0; i < count; i += 2) {
        const auto word = [&](std::size_t at) -> std::uint64_t {
            return at == count ? 0 : floats ? canonical_float(word_at(words, at)) : word_at(words, at);
        };
        hasher.add(word(i) << 32 | word(i + 1));
    }
    return hasher.value();
}

bool is_float(const Schema& schema) { return schema.kind == Schema::Kind::real && schema.size == sizeof(float); }

}  // namespace

ValueHasher::ValueHasher(const TypeInfo& type, const void* sample) : ValueHasher(type.schema(), sample) {
    if (type != type_info<Entity> && may_refer(type)) referring_type_ = &type;
}

ValueHasher::ValueHasher(const Schema& schema, const void* sample) : value_size_(schema.size) {
    for (const FlatField& field : flat_fields(schema, sample)) {
        const std::size_t floats = is_float(*field.schema) ? 1 : 0;
        words_per_value_ += floats > 0 ? 1 : 2;
        Part* const last = parts_.empty() ? nullptr : &parts_.back();
        if (floats > 0 && last && last->floats > 0 && last->offset + last->floats * sizeof(float) == field.offset) {
            ++last->floats;
        } else {
            parts_.push_back({field.offset, field.schema, floats});
        }
    }
    is_all_floats_ = parts_.size() == 1 && parts_.front().floats * sizeof(float) == value_size_;
}

void ValueHasher::add(const std::byte* first, std::size_t count) {
    const auto is_placeholder = [](const EntityReference& each) {
        return each.is_certain() && each.entity.is_placeholder();
    };
    for (std::size_t i = 0; referring_type_ && i < count; ++i) {
        if (!refers_to(*referring_type_, first + i * value_size_, is_placeholder)) continue;
        words_.clear();
        fail({"a ", referring_type_->name,
              " holds a placeholder that was written to it directly, and so was never replaced. Record the value in "
              "the Commands that made the placeholder, with set()"});
    }
    if (is_all_floats_ && !in_place_ && words_.empty()) {
        in_place_ = first;
        in_place_count_ = count;
        return;
    }
    if (in_place_) gather(std::exchange(in_place_, nullptr), in_place_count_);
    gather(first, count);
}

void ValueHasher::gather(const std::byte* first, std::size_t count) {
    words_.resize(words_.size() + count * words_per_value_);
    std::uint32_t* column = words_.data() + (words_.size() - count * words_per_value_);
    for (Part& each : parts_) {
        const auto each_value = [&, field = first + each.offset, size = value_size_,
                                 stride = words_per_value_](const auto& put) {
            for (std::size_t i = 0; i < count; ++i) put(column + i * stride, field + i * size);
        };
        const auto each_wide = [&](const auto& read) {
            each_value([&](std::uint32_t* out, const std::byte* field) {
                const auto wide = static_cast<std::uint64_t>(read(field));
                out[0] = static_cast<std::uint32_t>(wide);
                out[1] = static_cast<std::uint32_t>(wide >> 32);
            });
        };
        const Schema& part = *each.schema;
        if (each.floats > 0) {
            each_value([floats = each.floats](std::uint32_t* __restrict out, const std::byte* __restrict field) {
                for (std::size_t i = 0; i < floats; ++i) out[i] = canonical_float(word_at(field, i));
            });
        } else if (part.kind == Schema::Kind::entity) {
            each_wide([](const std::byte* field) { return std::uint64_t{word_at(field, 1)} << 32 | word_at(field); });
        } else if (part.kind == Schema::Kind::integer && part.size == 4) {
            each_wide([](const std::byte* field) { return std::int64_t{static_cast<std::int32_t>(word_at(field))}; });
        } else if (part.kind == Schema::Kind::natural && part.size == 4) {
            each_wide([](const std::byte* field) { return word_at(field); });
        } else if (part.kind < Schema::Kind::real && part.kind != Schema::Kind::integer && part.size == 1) {
            each_wide([](const std::byte* field) { return std::to_integer<std::uint8_t>(*field); });
        } else if (part.kind < Schema::Kind::real) {
            each_wide([&](const std::byte* field) { return part.read_integer(field); });
        } else if (part.kind == Schema::Kind::list && !part.sharing) {
            each_wide([&](const std::byte* field) { return hash_list(each, field); });
        } else {
            each_wide([&](const std::byte* field) {
                Hasher hasher;
                hash_value(hasher, part, field);
                return hasher.value();
            });
        }
        column += each.floats > 0 ? each.floats : 2;
    }
}

std::uint64_t ValueHasher::hash_list(Part& part, const void* list) {
    const auto [first, count] = part.schema->elements(list);
    Hasher hasher;
    hasher.add(count);
    if (count > 0 && !part.elements) part.elements.reset(new ValueHasher(part.schema->element(), first));
    // A long list goes in pieces, so that its words stay in the cache.
    constexpr std::size_t piece = 128;
    for (std::size_t done = 0; done < count; done += piece) {
        part.elements->add(static_cast<const std::byte*>(first) + done * part.elements->value_size_,
                           std::min(piece, count - done));
        hasher.add(part.elements->finish());
    }
    return hasher.value();
}

std::uint64_t ValueHasher::finish() {
    if (in_place_) return hash_words<true>(std::exchange(in_place_, nullptr), in_place_count_ * words_per_value_);
    const std::uint64_t hash = hash_words<false>(reinterpret_cast<const std::byte*>(words_.data()), words_.size());
    words_.clear();
    return hash;
}

}  // namespace shoal::detail
