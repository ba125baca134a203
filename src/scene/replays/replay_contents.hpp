#pragma once

#include <shoal/container/file.hpp>
#include <shoal/scene/replay.hpp>

#include "scene/encoding/stored_types.hpp"

namespace shoal::detail {

/// A replay without its container, cut into parts. docs/formats.md has the layout.
struct ReplayContents {
    /// What follows in the stream.
    enum class Record : std::uint8_t { tick, hashes, settings, world, external_state };

    /// A tick and what comes after it, in this order. The first step has no tick.
    struct Step {
        /// `Time::tick` as it begins.
        std::uint64_t tick = 0;
        /// A text for each input.
        std::string_view inputs;
        /// Pairs of an index into `hash_names` and 4 bytes. Empty if none were taken.
        std::string_view hashes;
        /// A save with its container, or empty.
        std::string_view world;
        /// The same, of nothing but the state outside the world.
        std::string_view external_state;
        std::vector<Assignment> settings;
    };

    /// The texts below lie in these.
    std::string bytes;
    std::uint64_t max_bytes = 0;

    std::string label;
    /// Version 1 names none, and only one release wrote it.
    std::string shoal_version = "1.0.0";
    std::string program_version;
    std::uint64_t seed = 0;
    std::vector<Assignment> settings;
    /// Those of the inputs, in order.
    StoredTypes types;
    std::vector<std::string_view> hash_names;
    std::vector<std::string> unhashed_types;
    std::vector<Step> steps;

    /// A fault is thrown as a Refusal.
    static std::shared_ptr<const ReplayContents> read(container::Unpacked file, std::uint64_t max_bytes);
    static Recording wrap(std::shared_ptr<const ReplayContents> contents) { return Recording(std::move(contents)); }
};

}  // namespace shoal::detail
