#pragma once

#include <shoal/hexworld/stats.hpp>
#include <shoal/hexworld/terrain.hpp>
#include <shoal/hexworld/view.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/simd/target.hpp>

#include <memory>
#include <span>

namespace shoal {

namespace detail::hex {
struct State;
}

/// What `HexWorld::open` makes.
struct HexWorldOptions {
    /// The world's file, which is made if it is not there. With none, nothing is written, and changes last as long as
    /// the HexWorld.
    std::string path = {};
    /// Read the file, which must be there, and keep changes in memory alone.
    bool read_only = false;
    /// These two are for a new world. A file keeps its own.
    std::uint64_t seed = 0;
    HexGrid grid = {};
    BlockKinds kinds = {};
    Generator generator = Generator::landscape();
    /// The real time that a change may wait before its saving starts: from 0 to 3600.
    double save_seconds = 2;
};

/// Component: keeps the chunks round its entity's Position in memory.
struct BlockObserver {
    static constexpr int max_radius = 32;
    /// How many chunks beyond the loaded range a chunk still stays in memory (hysteresis).
    static constexpr int linger_margin = 2;

    /// In chunks.
    int radius = 8;
    /// Whether they are meshed too, so that they can be drawn.
    bool sees = true;
    /// Fairies work within this, or within `radius` if that is less. With -1 they do not.
    int fairy_radius = 3;

    /// Whether `radius` takes in the chunk that lies `offset` chunks from the observer's own. The range is a disc.
    constexpr bool in_range(ivec2 offset) const {
        return offset.x * offset.x + offset.y * offset.y <= radius * (radius + 1);
    }

    Status shoal_validate() const;
};
SHOAL_REFLECT(BlockObserver, radius, sees, fairy_radius);

/// An observer, and where it is.
struct Viewpoint {
    vec3 position{0};
    BlockObserver observer = {};
};

/// All the chunks that differ from what the generator made, compressed.
struct BlockChanges {
    struct Chunk {
        ivec2 place{0};
        std::vector<std::uint8_t> bytes;
    };

    int version = 1;
    /// The land that they are changes to, and the name of each kind by its number.
    std::uint64_t seed = 0;
    ivec2 size{0};
    std::string generator;
    int generator_version = 0;
    std::vector<std::string> kinds;

    std::uint64_t fingerprint = 0;
    std::uint64_t age = 0;
    std::vector<Chunk> chunks;
};
SHOAL_REFLECT(BlockChanges::Chunk, place, bytes);
SHOAL_REFLECT(BlockChanges, version, seed, size, generator, generator_version, kinds, fingerprint, age, chunks);

/// A world of blocks, of which only those near its observers are in memory.
///
/// What is in memory changes speed and never results: a block of any other chunk is loaded on the spot. Any number of
/// threads may call the const members at once; the others need it to themselves.
class HexWorld {
public:
    static constexpr bool shoal_transient = true;
    static constexpr std::size_t max_note_bytes = std::size_t{1} << 20;

    /// The blocks and the age, and not the notes, as they were at a `mark`. It keeps the old state of each section that
    /// has changed since.
    class Moment {
    public:
        explicit operator bool() const { return ticket_ != nullptr; }

    private:
        friend struct detail::hex::State;

        std::shared_ptr<void> ticket_;
        std::uint64_t age_ = 0;
    };

    /// `jobs` must outlive it. A file is locked for as long as it is open, and one that is refused stays as it was.
    static Result<HexWorld> open(JobSystem& jobs, HexWorldOptions options = {});

    HexWorld(HexWorld&& other) noexcept;
    HexWorld& operator=(HexWorld&& other) noexcept;
    /// Saves. Call `save` first to learn whether that works; here a failure can only be a warning.
    ~HexWorld();

    const HexGrid& grid() const;
    const BlockKinds& kinds() const;
    std::uint64_t seed() const;

    /// Under the lowest layer is bedrock, and over the highest is air.
    Block block(ivec3 cell) const;
    /// Returns false, and does nothing, outside the layers. A kind that the world lacks fails a check.
    bool set(ivec3 cell, Block block);

    /// A hash of how the blocks differ from what the generator made, in whatever order that came about.
    std::uint64_t fingerprint() const;

    /// The steps that fairies have taken in it. Its file keeps this too.
    std::uint64_t age() const;

    Moment mark() const;
    /// Goes back, or forward, to a moment of this world. To its file that is one more change. Returns false for a
    /// moment of any other.
    bool restore(const Moment& moment);

    BlockChanges changes() const;
    /// Makes it the world that had these. The land and the kinds must be the same: on an error nothing has changed.
    Status set_changes(const BlockChanges& changes);

    /// Call it once a frame. It takes in what background jobs have finished, starts more for the nearest chunks that
    /// are missing, meshes edited sections, releases far chunks, and starts a save if one is due. Nothing else does.
    void stream(std::span<const Viewpoint> viewpoints, SimdTarget simd = {});
    /// Like `stream`, but it works on every thread until nothing is missing.
    void catch_up(std::span<const Viewpoint> viewpoints, SimdTarget simd = {});
    /// The viewpoints of the last `stream` or `catch_up`, with each radius clamped. They are valid until the next.
    std::span<const Viewpoint> viewpoints() const;
    StreamStats stats() const;
    /// How far streaming has got with a chunk. Like `stats`, it is not for a simulation to read.
    ChunkStatus chunk_status(ivec2 chunk) const;
    /// What the meshes are to show. The plugin takes it from the singleton.
    void set_view(const BlockView& view);
    const BlockView& view() const;

    /// Bytes of your own, such as where the player stands. They are saved in the same transactions as the blocks. A
    /// name and its value may have 1 MiB together. Names that start with "shoal." are taken.
    void set_note(std::string_view name, std::string_view value);
    /// Empty if there is none.
    std::string note(std::string_view name) const;

    /// Stores every change now, and waits for the disk. With no file to write, it compresses them in memory.
    Status save();
    FileStats file_stats() const;

private:
    friend struct detail::hex::State;

    explicit HexWorld(std::shared_ptr<detail::hex::State> state);

    std::shared_ptr<detail::hex::State> state_;
};

}  // namespace shoal
