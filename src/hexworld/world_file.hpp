#pragma once

#include <shoal/hexworld/file.hpp>

#include <map>
#include <optional>

#include "hexworld/codec.hpp"
#include "hexworld/database.hpp"

namespace shoal::detail::hex {

using Notes = std::map<std::string, std::string, std::less<>>;
/// By number.
using KindNames = std::map<std::int64_t, std::string>;

/// All that a world's file holds beside its chunks.
struct Header {
    std::uint64_t seed = 0;
    HexGrid grid;
    std::string generator;
    int generator_version = 0;
    KindNames kinds = {};
    Notes notes = {};
};

/// A row of the list of stored chunks.
struct Listing {
    ivec2 place{0};
    /// The row of `contents` that has its bytes.
    std::int64_t content = 0;
    /// Its part of the fingerprint.
    std::uint64_t share = 0;
};

/// What one transaction does.
struct Commit {
    /// Stored chunks that first move to the table of damaged ones, and why.
    std::vector<std::pair<ivec2, std::string>> set_aside = {};
    /// Each with its share.
    std::vector<std::pair<PackedChunk, std::uint64_t>> chunks = {};
    Notes notes = {};
    /// The file learns of those that it lacks.
    KindNames kinds = {};
};

/// The tables of a block world, for one thread at a time. docs/formats.md describes them.
class WorldFile {
public:
    static constexpr int format_version = block_world_version;

    /// Takes the file for this one writer. If it is new or empty, it gets the header `fresh`. Otherwise `accept` sees
    /// its header, before anything is written.
    static Result<WorldFile> open_to_write(const std::string& path, const Header& fresh,
                                           FunctionRef<Status(const Header&)> accept);
    /// It keeps writers out meanwhile.
    static Result<WorldFile> open_to_read(const std::string& path);

    /// As it was at the opening.
    const Header& header() const { return header_; }
    const std::vector<Listing>& stored() const { return stored_; }

    Result<PackedChunk> read(ivec2 place);
    Status write(const Commit& commit);
    Result<std::int64_t> count_set_aside() { return database_.integer("SELECT count(*) FROM damaged"); }

private:
    explicit WorldFile(Database database) : database_(std::move(database)) {}

    Status create(const Header& fresh);
    Status add_kinds(const KindNames& kinds);
    Status read_header();
    Status read_lists(std::uint64_t checksum);

    Database database_;
    Header header_;
    std::vector<Listing> stored_;
};

}  // namespace shoal::detail::hex
