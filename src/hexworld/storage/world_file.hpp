#pragma once

#include <map>
#include <optional>

#include "hexworld/storage/chunk_codec.hpp"
#include "hexworld/storage/database.hpp"

namespace shoal::detail::hex {

/// The values of `HexWorld::set_note`, by name.
using Notes = std::map<std::string, std::string, std::less<>>;
/// The name of each block kind, by its number.
using KindNames = std::map<std::int64_t, std::string>;

/// All that a world's file holds beside its chunks.
struct WorldHeader {
    std::uint64_t seed = 0;
    HexGrid grid;
    std::string generator;
    int generator_version = 0;
    KindNames kinds = {};
    Notes notes = {};
};

/// A row of the file's `chunks` table, which lists the stored chunks.
struct ChunkListEntry {
    ivec2 place{0};
    /// The id of the row of the `contents` table that has the chunk's bytes.
    std::int64_t content = 0;
    /// The chunk's term in the world's fingerprint, an incremental hash that is the sum of these terms.
    std::uint64_t share = 0;
};

/// All that one transaction writes to a world file.
struct Transaction {
    /// Stored chunks to move to the `damaged` table before anything else is written, each with the reason.
    std::vector<std::pair<ivec2, std::string>> set_aside = {};
    /// The chunks to store, each with its share of the fingerprint.
    std::vector<std::pair<PackedChunk, std::uint64_t>> chunks = {};
    Notes notes = {};
    /// Kinds to add to the file, if it lacks them.
    KindNames kinds = {};
};

/// The SQLite tables of a block world's file, for one thread at a time. docs/formats.md describes them.
class WorldFile {
public:
    /// Opens and locks a world file for one writer. A new or empty file gets the header `fresh`. `accept` may refuse an
    /// existing file's header before anything is written.
    static Result<WorldFile> open_to_write(const std::string& path, const WorldHeader& fresh,
                                           FunctionRef<Status(const WorldHeader&)> accept);
    /// Opens a world file for reading, and keeps writers out for as long as it is open.
    static Result<WorldFile> open_to_read(const std::string& path);

    /// The file's header as it was when the file was opened.
    const WorldHeader& header() const { return header_; }
    /// The chunks that the file listed when it was opened.
    const std::vector<ChunkListEntry>& stored() const { return stored_; }

    Result<PackedChunk> read(ivec2 place);
    Status write(const Transaction& transaction);
    /// How many chunks the `damaged` table lists.
    Result<std::int64_t> count_set_aside() { return database_.integer("SELECT count(*) FROM damaged"); }

private:
    explicit WorldFile(Database database) : database_(std::move(database)) {}

    Status create(const WorldHeader& fresh);
    Status add_kinds(const KindNames& kinds);
    Status read_header();
    /// Reads the kinds, the notes and the list of chunks, and verifies the world's checksum.
    Status read_lists(std::uint64_t checksum);

    Database database_;
    WorldHeader header_;
    std::vector<ChunkListEntry> stored_;
};

}  // namespace shoal::detail::hex
