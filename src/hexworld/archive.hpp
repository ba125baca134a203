#pragma once

#include <shoal/hexworld/world.hpp>

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "hexworld/stages.hpp"
#include "hexworld/world_file.hpp"

namespace shoal::detail::hex {

KindNames names_of(const BlockKinds& kinds);

/// Whether a program that has `own` can make the land of `stored`, and knows its kinds.
Status check_fit(const Header& stored, const Header& own);

/// The state of some chunks and notes at one moment, on its way to being stored.
struct Changes {
    struct Chunk {
        int number;
        std::uint64_t share;
        Sections sections;
    };

    std::vector<Chunk> chunks = {};
    Notes notes = {};
};

/// Where a chunk is when it is not in memory: in the file, packed in memory if there is none to write to, or still to
/// be generated. Every member may be called from any thread. Chunks are numbered row by row.
class Archive {
public:
    static Result<std::unique_ptr<Archive>> open(HexWorldOptions options, Timeline& timeline);

    /// As it was at the opening.
    const Header& header() const { return header_; }
    const HexGrid& grid() const { return header_.grid; }
    const BlockKinds& kinds() const { return options_.kinds; }
    const std::string& path() const { return options_.path; }
    const HexWorldOptions& options() const { return options_; }
    bool writes_file() const { return writes_file_; }
    /// From now on changes are kept in memory. No `store` may be under way.
    void stop_writing() { writes_file_ = false; }
    /// Whether `open` has made the file, and whether anything has been written to it since.
    bool has_made_file() const { return !made_file_.empty(); }
    bool has_written() const { return has_written_; }
    /// Stops writing too. What the file has can still be read, as it stays open.
    void remove_made_file();
    Stages& stages() { return stages_; }

    int chunk_count() const { return grid().chunks.x * grid().chunks.y; }
    int number_of(ivec2 chunk) const {
        const ivec2 inside = grid().wrap_chunk(chunk);
        return inside.y * grid().chunks.x + inside.x;
    }
    ivec2 place_of(int number) const { return {number % grid().chunks.x, number / grid().chunks.x}; }

    Sections load(int number);
    Sections generate(int number);
    /// What a chunk that it has loaded adds to the fingerprint, and what all the stored ones do.
    std::uint64_t share(int number) const { return is_stored_[number] ? shares_[number].load() : 0; }
    std::uint64_t fingerprint() const;
    /// All of them, or none.
    Status store(const Changes& changes);

    std::vector<std::string> damage() const;

private:
    struct Damage {
        std::string reason;
        /// If not, the disk may do better next time, so it is set aside only when it is in the way.
        bool is_readable;
    };

    Archive(HexWorldOptions options, Header header, std::optional<WorldFile> file, Timeline& timeline);

    std::optional<Sections> read(int number);
    void report(int number, Damage damage);

    HexWorldOptions options_;
    Header header_;
    Stages stages_;
    std::atomic<bool> writes_file_;
    std::atomic<bool> has_written_ = false;
    /// Past any links. Empty if the file was there before.
    std::filesystem::path made_file_;
    /// Whether each chunk is in the file or in `packed_`. Loading any other never waits for the disk.
    std::vector<std::atomic<bool>> is_stored_;
    std::vector<std::atomic<std::uint64_t>> shares_;

    std::mutex store_lock_;
    std::optional<WorldFile> file_;
    std::unordered_map<int, PackedChunk> packed_;
    /// Still in the table of chunks.
    std::map<int, Damage> damaged_;

    mutable std::mutex reports_lock_;
    std::vector<std::string> reports_;
};

}  // namespace shoal::detail::hex
