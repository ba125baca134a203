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

/// The options of `HexWorld::open`.
struct HexWorldOptions {
    /// The world's file, which is made if it is not there. With none, nothing is written, and changes last as long as
    /// the HexWorld.
    std::string path = {};
    /// Read the file, which must be there, and keep changes in memory alone.
    bool read_only = false;
    /// The seed and the grid of a new world. An existing file keeps its own.
    std::uint64_t seed = 0;
    HexGrid grid = {};
    BlockKinds kinds = {};
    Generator generator = Generator::landscape();
    /// The autosave interval: the real time that a change may wait before its saving starts, from 0 to 3600 seconds.
    double save_seconds = 2;
};

/// Component: a chunk loader, which keeps the chunks round its entity's Position in memory.
struct BlockObserver {
    static constexpr int max_radius = 32;
    /// How many chunks beyond the loaded range a chunk still stays in memory (hysteresis).
    static constexpr int linger_margin = 2;

    /// The view distance: how far round the observer chunks are loaded, in chunks.
    int radius = 8;
    /// Whether the chunks in range are meshed too, so that they can be drawn.
    bool sees = true;
    /// The simulation distance: fairies work within this many chunks, or within `radius` if that is less. With -1 they
    /// do not.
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
    /// The seed, size and generator of the land that was changed, and the name of each kind by its number.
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

/// A voxel world of hexagonal blocks, of which only the chunks near its observers are in memory.
///
/// What is in memory changes speed and never results: a block of any other chunk is loaded on the spot. Any number of
/// threads may call the const members at once; the other members need the world to themselves.
class HexWorld {
public:
    static constexpr bool shoal_transient = true;
    static constexpr std::size_t max_note_bytes = std::size_t{1} << 20;

    /// A snapshot of the blocks and the age, and not the notes, as they were at a `mark`. It keeps the old state of
    /// each section that has changed since.
    class Moment {
    public:
        explicit operator bool() const { return handle_ != nullptr; }

    private:
        friend struct detail::hex::State;

        std::shared_ptr<void> handle_;
        std::uint64_t age_ = 0;
    };

    /// Opens or creates a world, which `jobs` must outlive. Its file is locked for as long as it is open, and a file
    /// that is refused stays as it was.
    static Result<HexWorld> open(JobSystem& jobs, HexWorldOptions options = {});

    HexWorld(HexWorld&& other) noexcept;
    HexWorld& operator=(HexWorld&& other) noexcept;
    /// Saves the world. Call `save` first to learn whether that works; here a failure can only be a warning.
    ~HexWorld();

    const HexGrid& grid() const;
    const BlockKinds& kinds() const;
    std::uint64_t seed() const;

    /// The block at any cell. Under the lowest layer is bedrock, and over the highest is air.
    Block block(ivec3 cell) const;
    /// Changes a block. Outside the layers it does nothing, and returns false. A kind that the world lacks fails a
    /// check.
    bool set(ivec3 cell, Block block);

    /// A hash of how the blocks differ from what the generator made, in whatever order that came about.
    std::uint64_t fingerprint() const;

    /// The steps that fairies have taken in this world. The world's file keeps the age too.
    std::uint64_t age() const;

    /// Takes a snapshot of the blocks, without copying any.
    Moment mark() const;
    /// Takes the blocks back, or forward, to a moment of this world (undo and redo). To the file that is one more
    /// change. Returns false for a moment of any other world.
    bool restore(const Moment& moment);

    /// Exports every chunk that differs from what the generator made.
    BlockChanges changes() const;
    /// Replaces the blocks and the age with those of the world that `changes` came from. The land and the kinds must be
    /// the same. On an error nothing has changed.
    Status set_changes(const BlockChanges& changes);

    /// Streams chunks; call it once a frame. It takes in what background jobs have finished, starts more for the
    /// nearest chunks that are missing, meshes edited sections, releases far chunks, and starts a save if one is due.
    /// Only `catch_up` also does these.
    void stream(std::span<const Viewpoint> viewpoints, SimdTarget simd = {});
    /// Streams chunks on every thread, and returns when no chunk or mesh is missing.
    void catch_up(std::span<const Viewpoint> viewpoints, SimdTarget simd = {});
    /// The viewpoints of the last `stream` or `catch_up`, with each radius clamped. They are valid until the next.
    std::span<const Viewpoint> viewpoints() const;
    StreamStats stats() const;
    /// How far streaming has got with a chunk. Like `stats`, it is not for a simulation to read.
    ChunkStatus chunk_status(ivec2 chunk) const;
    /// Sets the overlay and cut-away that the meshes show. The HexWorldPlugin calls it with the BlockView singleton.
    void set_view(const BlockView& view);
    const BlockView& view() const;

    /// Stores metadata of your own under a name, such as where the player stands. Notes are saved in the same
    /// transactions as the blocks. A name and its value may have 1 MiB together. Names that start with "shoal." are
    /// taken.
    void set_note(std::string_view name, std::string_view value);
    /// The value of a note, or an empty string if there is no such note.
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
