#include "hexworld/archive.hpp"

#include <shoal/core/float_mode.hpp>

namespace shoal::detail::hex {
namespace {

constexpr std::size_t max_reports = 100;

/// The highest number that a block of these chunks has for its kind or its constituent.
int highest_kind(std::span<const Changes::Chunk> chunks) {
    int highest = 0;
    for (const Changes::Chunk& chunk : chunks) {
        for (const Section& section : chunk.sections) {
            for (int at = 0; at < (section.blocks() ? Section::volume : 1); ++at) {
                const Block block = section[at];
                highest = std::max({highest, static_cast<int>(block.kind()), static_cast<int>(block.constituent())});
            }
        }
    }
    return highest;
}

/// Whether this program would show a stored world as it was.
Result<WorldFile> open_file(const HexWorldOptions& options, const Header& own) {
    const auto fits = [&](const Header& stored) { return check_fit(stored, own); };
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

Status check_fit(const Header& stored, const Header& own) {
    const auto brief = [](std::string_view name) { return name.substr(0, BlockKinds::max_name_bytes); };
    if (stored.generator != own.generator) {
        return Error{
            concat({"its land comes from the generator '", brief(stored.generator), "', not '", own.generator, "'"})};
    }
    if (stored.generator_version > own.generator_version) {
        return Error{concat({"its land comes from version ", stored.generator_version, " of '", own.generator,
                             "', and this program has up to ", own.generator_version})};
    }
    for (const auto& [number, name] : stored.kinds) {
        const auto known = own.kinds.find(number);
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

Result<std::unique_ptr<Archive>> Archive::open(HexWorldOptions options, Timeline& timeline) {
    Header header{options.seed, options.grid, options.generator.name, options.generator.version,
                  names_of(options.kinds)};
    std::optional<WorldFile> file;
    std::filesystem::path made_file;
    if (!options.path.empty()) {
        std::error_code ignored;
        const bool is_new = !std::filesystem::exists(options.path, ignored);
        Result<WorldFile> opened = open_file(options, header);
        if (is_new) made_file = std::filesystem::canonical(options.path, ignored);
        if (!opened) {
            // It may be another program's, which has made it in the same moment and filled it.
            if (std::filesystem::file_size(made_file, ignored) == 0) std::filesystem::remove(made_file, ignored);
            return Error{concat({"cannot open the world '", options.path, "': ", opened.error().message})};
        }
        header = file.emplace(*std::move(opened)).header();
    }
    std::unique_ptr<Archive> archive(new Archive(std::move(options), std::move(header), std::move(file), timeline));
    archive->made_file_ = std::move(made_file);
    return archive;
}

void Archive::remove_made_file() {
    stop_writing();
    std::error_code ignored;
    std::filesystem::remove(std::exchange(made_file_, {}), ignored);
}

Archive::Archive(HexWorldOptions options, Header header, std::optional<WorldFile> file, Timeline& timeline)
    : options_(std::move(options)),
      header_(std::move(header)),
      stages_(timeline),
      writes_file_(file && !options_.read_only),
      is_stored_(chunk_count()),
      shares_(chunk_count()),
      file_(std::move(file)) {
    if (!file_) return;
    for (const Listing& listing : file_->stored()) {
        is_stored_[number_of(listing.place)] = true;
        shares_[number_of(listing.place)] = listing.share;
    }
}

std::uint64_t Archive::fingerprint() const {
    std::uint64_t sum = 0;
    for (int number = 0; number < chunk_count(); ++number) sum += share(number);
    return sum;
}

Sections Archive::load(int number) {
    if (std::optional<Sections> stored = is_stored_[number] ? read(number) : std::nullopt) return *std::move(stored);
    return generate(number);
}

Sections Archive::generate(int number) {
    const DefaultFloatMode float_mode;
    const Stages::Timer timer(stages_, Stage::generate);
    NewChunk chunk(grid(), kinds(), header_.seed, header_.generator_version, place_of(number));
    options_.generator.fill(chunk);
    return detail::hex::finish(std::move(chunk));
}

std::optional<Sections> Archive::read(int number) {
    const Stages::Timer timer(stages_, Stage::read);
    const std::scoped_lock lock(store_lock_);
    if (!is_stored_[number]) return {};
    const auto kept = packed_.find(number);
    const Result<PackedChunk> packed = kept != packed_.end() ? kept->second
                                       : file_               ? file_->read(place_of(number))
                                                             : Error{"it is missing"};
    Result<Sections> sections = packed ? unpack(*packed) : packed.error();
    if (sections) return *std::move(sections);
    report(number, {sections.error().message, static_cast<bool>(packed)});
    return {};
}

void Archive::report(int number, Damage damage) {
    // From now on it is new land, each time that it is loaded.
    is_stored_[number] = false;
    const ivec2 place = place_of(number);
    const std::scoped_lock lock(reports_lock_);
    if (reports_.size() < max_reports) {
        reports_.push_back(concat({"chunk ", place.x, ", ", place.y, " of '", path(), "' cannot be read: ",
                                   damage.reason, ". New land stands in its place, and the file keeps its bytes"}));
    }
    damaged_[number] = std::move(damage);
}

Status Archive::store(const Changes& changes) {
    const Stages::Timer timer(stages_, Stage::save);
    Commit commit{.notes = changes.notes};
    for (const Changes::Chunk& chunk : changes.chunks)
        commit.chunks.emplace_back(pack(place_of(chunk.number), chunk.sections), chunk.share);
    // A file needs a kind that was added after it was made only once it has a block of that kind.
    if (writes_file_ && kinds().all().size() > header_.kinds.size()) {
        commit.kinds = names_of(kinds());
        commit.kinds.erase(commit.kinds.upper_bound(highest_kind(changes.chunks)), commit.kinds.end());
    }

    const std::scoped_lock lock(store_lock_);
    if (file_ && writes_file_) {
        has_written_ = true;
        for (const auto& [number, damage] : damaged_) {
            if (damage.is_readable || std::ranges::count(changes.chunks, number, &Changes::Chunk::number) > 0)
                commit.set_aside.emplace_back(place_of(number), damage.reason);
        }
        if (const Status written = file_->write(commit); !written)
            return Error{concat({"cannot save the world '", path(), "': ", written.error().message})};
        for (const auto& [place, reason] : commit.set_aside) damaged_.erase(number_of(place));
    } else {
        for (auto& [chunk, share] : commit.chunks) {
            const int number = number_of(chunk.place);
            packed_[number] = std::move(chunk);
        }
    }
    for (const Changes::Chunk& chunk : changes.chunks) {
        shares_[chunk.number] = chunk.share;
        is_stored_[chunk.number] = true;
    }
    return {};
}

std::vector<std::string> Archive::damage() const {
    const std::scoped_lock lock(reports_lock_);
    return reports_;
}

}  // namespace shoal::detail::hex
