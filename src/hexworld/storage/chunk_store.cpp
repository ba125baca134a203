#include "hexworld/storage/chunk_store.hpp"

#include <shoal/core/float_mode.hpp>
#include <shoal/core/path.hpp>

namespace shoal::detail::hex {
namespace {

constexpr std::size_t max_reports = 100;

/// The highest number that a block of these chunks has for its kind or its constituent.
int highest_kind(std::span<const SaveBatch::Chunk> chunks) {
    int highest = 0;
    for (const SaveBatch::Chunk& chunk : chunks) {
        for (const Section& section : chunk.sections) {
            for (int at = 0; at < (section.is_uniform() ? 1 : Section::volume); ++at) {
                const Block block = section[at];
                highest = std::max({highest, static_cast<int>(block.kind()), static_cast<int>(block.constituent())});
            }
        }
    }
    return highest;
}

/// Opens the world file, and refuses one whose generator or kinds this program lacks.
Result<WorldFile> open_file(const HexWorldOptions& options, const WorldHeader& own) {
    const auto fits = [&](const WorldHeader& stored) { return check_compatible(stored, own); };
    if (!options.read_only) return WorldFile::open_to_write(options.path, own, fits);
    Result<WorldFile> file = WorldFile::open_to_read(options.path);
    if (const Status fit = file ? fits(file->header()) : Status(); !fit) return fit.error();
    return file;
}

}  // namespace

KindNames names_of(const BlockKinds& kinds) {
    KindNames names;
    for (const BlockKind kind : kinds.all()) names[static_cast<int>(kind)] = kinds[kind].name;
    return names;
}

Status check_compatible(const WorldHeader& stored, const WorldHeader& own) {
    const auto brief = [](std::string_view name) { return name.substr(0, BlockKinds::max_name_bytes); };
    if (stored.generator != own.generator) {
        return Error{
            concat({"its land comes from the generator '", brief(stored.generator), "', not '", own.generator, "'"})};
    }
    if (stored.generator_version > own.generator_version) {
        return Error{concat({"its land comes from version ", stored.generator_version, " of '", own.generator,
                             "', and this program has up to ", own.generator_version})};
    }
    for (const auto& [kind, name] : stored.kinds) {
        const auto known = own.kinds.find(kind);
        if (known == own.kinds.end()) {
            return Error{concat({"it has the kind '", brief(name),
                                 "', which is not added. Open it with the scene or program that added that"})};
        }
        if (known->second != name) {
            return Error{concat({"it has the kind '", brief(name), "' where this program has '", known->second,
                                 "'. Add kinds in the same order as before, and new ones last"})};
        }
    }
    return {};
}

Result<std::unique_ptr<ChunkStore>> ChunkStore::open(HexWorldOptions options, Timeline& timeline) {
    WorldHeader header{options.seed, options.grid, options.generator.name, options.generator.version,
                       names_of(options.kinds)};
    std::optional<WorldFile> file;
    std::filesystem::path made_file;
    if (!options.path.empty()) {
        std::error_code ignored;
        const bool is_new = !std::filesystem::exists(native_path(options.path), ignored);
        Result<WorldFile> opened = open_file(options, header);
        if (is_new) made_file = std::filesystem::canonical(native_path(options.path), ignored);
        if (!opened) {
            // Only an empty file is removed: another program may have created and filled this one at the same moment.
            if (std::filesystem::file_size(made_file, ignored) == 0) std::filesystem::remove(made_file, ignored);
            return Error{concat({"cannot open the world '", options.path, "': ", opened.error().message})};
        }
        header = file.emplace(*std::move(opened)).header();
    }
    std::unique_ptr<ChunkStore> store(new ChunkStore(std::move(options), std::move(header), std::move(file), timeline));
    store->made_file_ = std::move(made_file);
    return store;
}

void ChunkStore::remove_made_file() {
    stop_writing();
    std::error_code ignored;
    std::filesystem::remove(std::exchange(made_file_, {}), ignored);
}

ChunkStore::ChunkStore(HexWorldOptions options, WorldHeader header, std::optional<WorldFile> file, Timeline& timeline)
    : options_(std::move(options)),
      header_(std::move(header)),
      profiler_(timeline),
      writes_file_(file && !options_.read_only),
      is_stored_(chunk_count()),
      shares_(chunk_count()),
      file_(std::move(file)) {
    if (!file_) return;
    for (const ChunkListEntry& entry : file_->stored()) {
        is_stored_[chunk_index(entry.place)] = true;
        shares_[chunk_index(entry.place)] = entry.share;
    }
}

std::uint64_t ChunkStore::fingerprint() const {
    std::uint64_t sum = 0;
    for (int index = 0; index < chunk_count(); ++index) sum += share(index);
    return sum;
}

Sections ChunkStore::load(int index) {
    if (std::optional<Sections> stored = is_stored_[index] ? read(index) : std::nullopt) return *std::move(stored);
    return generate(index);
}

Sections ChunkStore::generate(int index) {
    const DefaultFloatMode float_mode;
    const StageProfiler::Timer timer(profiler_, Stage::generate);
    NewChunk chunk(grid(), kinds(), header_.seed, header_.generator_version, chunk_at_index(index));
    options_.generator.fill(chunk);
    return detail::hex::finish(std::move(chunk));
}

std::optional<Sections> ChunkStore::read(int index) {
    const StageProfiler::Timer timer(profiler_, Stage::read);
    const std::scoped_lock lock(store_lock_);
    if (!is_stored_[index]) return {};
    const auto kept = packed_.find(index);
    const Result<PackedChunk> packed = kept != packed_.end() ? kept->second
                                       : file_               ? file_->read(chunk_at_index(index))
                                                             : Error{"it is missing"};
    Result<Sections> sections = packed ? unpack(*packed) : packed.error();
    if (sections) return *std::move(sections);
    report(index, {sections.error().message, static_cast<bool>(packed)});
    return {};
}

void ChunkStore::report(int index, Damage damage) {
    // From now on a damaged chunk is generated afresh each time that it is loaded.
    is_stored_[index] = false;
    const ivec2 place = chunk_at_index(index);
    const std::scoped_lock lock(reports_lock_);
    if (reports_.size() < max_reports) {
        reports_.push_back(concat({"chunk ", place.x, ", ", place.y, " of '", path(), "' cannot be read: ",
                                   damage.reason, ". New land stands in its place, and the file keeps its bytes"}));
    }
    damaged_[index] = std::move(damage);
}

Status ChunkStore::write(const SaveBatch& batch) {
    const StageProfiler::Timer timer(profiler_, Stage::save);
    Transaction transaction{.notes = batch.notes};
    for (const SaveBatch::Chunk& chunk : batch.chunks)
        transaction.chunks.emplace_back(pack(chunk_at_index(chunk.index), chunk.sections), chunk.share);
    // A file needs a kind that was added after it was made only once it has a block of that kind.
    if (writes_file_ && kinds().all().size() > header_.kinds.size()) {
        transaction.kinds = names_of(kinds());
        transaction.kinds.erase(transaction.kinds.upper_bound(highest_kind(batch.chunks)), transaction.kinds.end());
    }

    const std::scoped_lock lock(store_lock_);
    if (file_ && writes_file_) {
        has_written_ = true;
        for (const auto& [index, damage] : damaged_) {
            if (damage.is_readable || std::ranges::count(batch.chunks, index, &SaveBatch::Chunk::index) > 0)
                transaction.set_aside.emplace_back(chunk_at_index(index), damage.reason);
        }
        if (const Status written = file_->write(transaction); !written)
            return Error{concat({"cannot save the world '", path(), "': ", written.error().message})};
        for (const auto& [place, reason] : transaction.set_aside) damaged_.erase(chunk_index(place));
    } else {
        for (auto& [chunk, share] : transaction.chunks) {
            const int index = chunk_index(chunk.place);
            packed_[index] = std::move(chunk);
        }
    }
    for (const SaveBatch::Chunk& chunk : batch.chunks) {
        shares_[chunk.index] = chunk.share;
        is_stored_[chunk.index] = true;
    }
    return {};
}

std::vector<std::string> ChunkStore::damage() const {
    const std::scoped_lock lock(reports_lock_);
    return reports_;
}

}  // namespace shoal::detail::hex
