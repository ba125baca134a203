#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shoal {

/// What one stage of streaming has cost.
struct StageTime {
    /// The stage's name on the timeline, such as "hexworld.mesh".
    std::string_view name;
    /// Whether the stage holds up a frame. If not, it runs in the background.
    bool in_frame = true;
    std::uint64_t runs = 0;
    double total_ms = 0;
    double last_ms = 0;
    double worst_ms = 0;
};

/// What streaming holds and does. It depends on the speed of the machine, so a simulation must not read it.
struct StreamStats {
    /// In memory: chunks, those of them with a mesh, and the bytes of their blocks and faces.
    std::size_t chunks = 0;
    std::size_t meshed = 0;
    std::size_t bytes = 0;
    /// The queues: chunks that are wanted and not yet loaded, or not yet meshed; jobs under way; and changed chunks
    /// that are not yet stored.
    std::size_t to_load = 0;
    std::size_t to_mesh = 0;
    std::size_t jobs = 0;
    std::size_t to_save = 0;
    /// Counts since the world was opened. A stall is a cache miss: a chunk that was loaded on the spot, because a block
    /// of it was needed.
    std::uint64_t loaded = 0;
    std::uint64_t released = 0;
    std::uint64_t canceled = 0;
    std::uint64_t stalls = 0;
    std::vector<StageTime> stages;
};

/// How far streaming has got with one chunk. Where several apply, the first in this list is given.
enum class ChunkStatus : std::uint8_t {
    /// A job is loading or meshing the chunk.
    in_job,
    /// Not in memory, and an observer wants it.
    queued,
    /// Not in memory, and not wanted.
    absent,
    /// In memory, with changes that are not yet stored.
    unsaved,
    /// In memory, though no observer needs it any more.
    lingering,
    /// In range of an observer that sees, with a mesh that is up to date.
    meshed,
    /// In memory and wanted. Its mesh is either not wanted or out of date.
    loaded
};

/// The state of a world's file and its autosave. It depends on the speed of the disk, so a simulation must not read it.
struct FileStats {
    /// Changes since the world was opened, and how many of them, from the first on, are safe in its file.
    std::uint64_t edits = 0;
    std::uint64_t saved = 0;
    /// Why the last try at saving failed, or nothing. The changes are still in memory, and it keeps trying.
    std::string problem;
    /// A sentence for each stored chunk that could not be read, up to 100. New land stands in its place.
    std::vector<std::string> damage;
};

}  // namespace shoal
