#pragma once

#include <shoal/hexworld/world.hpp>

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "hexworld/storage/world_file.hpp"
#include "hexworld/streaming/stage_profiler.hpp"

namespace shoal::detail::hex {

/// Each kind's name by its number, as a world file lists them.
KindNames names_of(const BlockKinds& kinds);

/// Succeeds if a program with the header `own` has the generator version and all the kinds that `stored` needs.
Status check_compatible(const WorldHeader& stored, const WorldHeader& own);

/// The chunks and notes of one save, copied at one moment so that a background job can store them.
struct SaveBatch {
    struct Chunk {
        /// The chunk's `HexGrid::chunk_index`.
        int index;
        /// The chunk's term in the world's fingerprint, an incremental hash that is the sum of these terms.
        std::uint64_t share;
        Sections sections;
    };

    std::vector<Chunk> chunks = {};
    Notes notes = {};
};

/// The backing store behind the ChunkCache. A chunk comes from the world file, from compressed copies in memory (when
/// no file is written), or from the generator. Every member may be called from any thread. Chunks are named by
/// `HexGrid::chunk_index`.
class ChunkStore {
public:
    static Result<std::unique_ptr<ChunkStore>> open(HexWorldOptions options, Timeline& timeline);

    /// The world's header as it was when the store was opened.
    const WorldHeader& header() const { return header_; }
    const HexGrid& grid() const { return header_.grid; }
    const BlockKinds& kinds() const { return options_.kinds; }
    const std::string& path() const { return options_.path; }
    const HexWorldOptions& options() const { return options_; }
    bool writes_file() const { return writes_file_; }
    /// Keeps all later changes in memory and out of the file. No `write` may be under way.
    void stop_writing() { writes_file_ = false; }
    /// Whether `open` created the world file.
    bool has_made_file() const { return !made_file_.empty(); }
    /// Whether any save has been tried on the file since it was opened.
    bool has_written() const { return has_written_; }
    /// Deletes the file that `open` created, and stops writing. The file stays open, so its chunks can still be read.
    void remove_made_file();
    StageProfiler& profiler() { return profiler_; }

    int chunk_count() const { return grid().chunk_count(); }
    int chunk_index(ivec2 chunk) const { return grid().chunk_index(chunk); }
    ivec2 chunk_at_index(int index) const { return grid().chunk_at_index(index); }

    /// Reads a chunk if it is stored and undamaged, and generates it otherwise.
    Sections load(int index);
    Sections generate(int index);
    /// A stored chunk's term in the world's fingerprint (an incremental hash), or 0 if the chunk is not stored.
    std::uint64_t share(int index) const { return is_stored_[index] ? shares_[index].load() : 0; }
    /// The fingerprint of the world as it is stored: the sum of every chunk's share.
    std::uint64_t fingerprint() const;
    /// Stores a batch atomically: all of it, or on an error none.
    Status write(const SaveBatch& batch);

    /// A sentence for each stored chunk that could not be read, up to 100.
    std::vector<std::string> damage() const;

private:
    /// Why a stored chunk could not be loaded.
    struct Damage {
        std::string reason;
        /// Whether the chunk's bytes were read, and then found corrupt. If false, the read itself failed and may work
        /// next time, so the chunk moves to the `damaged` table only when a save would overwrite it.
        bool is_readable;
    };

    ChunkStore(HexWorldOptions options, WorldHeader header, std::optional<WorldFile> file, Timeline& timeline);

    std::optional<Sections> read(int index);
    void report(int index, Damage damage);

    HexWorldOptions options_;
    WorldHeader header_;
    StageProfiler profiler_;
    std::atomic<bool> writes_file_;
    std::atomic<bool> has_written_ = false;
    /// The canonical path of the file that `open` created. Empty if the file was there before.
    std::filesystem::path made_file_;
    /// Whether each chunk is in the file or in `packed_`. A chunk that is in neither is generated without waiting for
    /// the disk.
    std::vector<std::atomic<bool>> is_stored_;
    std::vector<std::atomic<std::uint64_t>> shares_;

    /// Guards `file_`, `packed_` and `damaged_`.
    std::mutex store_lock_;
    std::optional<WorldFile> file_;
    /// Compressed chunks by index, for a world that writes no file.
    std::unordered_map<int, PackedChunk> packed_;
    /// Damaged chunks, by index, that the file's `chunks` table still lists. A later save moves them to `damaged`.
    std::map<int, Damage> damaged_;

    mutable std::mutex reports_lock_;
    std::vector<std::string> reports_;
};

}  // namespace shoal::detail::hex
