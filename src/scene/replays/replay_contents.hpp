#pragma once

#include <shoal/app/settings.hpp>
#include <shoal/container/file.hpp>
#include <shoal/scene/replay.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scene/encoding/stored_types.hpp"

namespace shoal::detail {

/// A replay file, parsed into its header and one Step for each tick. Inputs, hashes and saves stay encoded until they
/// are played. docs/formats.md has the layout.
struct ReplayContents {
    /// The number that begins each record after the header, and says what the record holds.
    enum class RecordKind : std::uint8_t { tick, hashes, settings, world, external_state };

    /// One recorded tick and the edits that follow it, which are played in the order of these members. The first step
    /// stands for the start of the recording, and has no tick or inputs.
    struct Step {
        /// The value of `Time::tick` when the tick begins.
        std::uint64_t tick = 0;
        /// The tick's inputs: a block with the encoded value of each type in `types`.
        std::string_view inputs;
        /// The world's hashes after the tick, if any were taken: pairs of an index into `hash_names` and 4 bytes.
        std::string_view hashes;
        /// A keyframe: a whole save, in its container, that replaces the world. Empty if the world was not edited.
        std::string_view world;
        /// A save, in its container, of only the plugins' external state. Empty if that state was not edited.
        std::string_view external_state;
        std::vector<Assignment> settings;
    };

    /// The file's unpacked contents, into which all views in this struct point.
    std::string bytes;
    /// The reader's memory limit, which also applies to the saves inside the replay.
    std::uint64_t max_bytes = 0;

    std::string label;
    /// The release of Shoal that made the recording. Format version 1 does not store it, but only 1.0.0 wrote that.
    std::string shoal_version = "1.0.0";
    std::string program_version;
    std::uint64_t seed = 0;
    std::vector<Assignment> settings;
    /// The types of the app's inputs, in the order in which each tick stores their values.
    StoredTypes types;
    std::vector<std::string_view> hash_names;
    std::vector<std::string> unhashed_types;
    std::vector<Step> steps;

    /// Parses an unpacked replay. Throws a Refusal if it is malformed, or needs more than `max_bytes` of memory.
    static std::shared_ptr<const ReplayContents> read(container::Unpacked file, std::uint64_t max_bytes);
    /// Makes a Recording of contents that are in memory.
    static Recording wrap(std::shared_ptr<const ReplayContents> contents) { return Recording(std::move(contents)); }
};

}  // namespace shoal::detail
