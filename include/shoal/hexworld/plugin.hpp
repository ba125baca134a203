#pragma once

#include <shoal/app/app.hpp>
#include <shoal/hexworld/world.hpp>

namespace shoal {

/// Singleton: what streaming may cost a frame.
struct Streaming {
    static constexpr bool shoal_transient = true;

    /// The budget for mesh uploads to the GPU, in KiB a frame. At least one chunk is always sent.
    int upload_kib = 256;
    /// Whether each tick and frame waits until every chunk in range is there: for screenshots, and runs with no window.
    bool waits = false;
};
SHOAL_REFLECT(Streaming, upload_kib, waits);

/// Makes a HexWorld a singleton, beside Streaming and BlockView, and streams it round every entity with a Position and
/// a BlockObserver. The RenderPlugin draws it. Snapshots, rewinding, recordings and the state hash take in its blocks.
/// So does a save, unless `save_world` writes it and the blocks have a file of their own.
///
/// "hexworld.stream" is in the presentation group, and "hexworld.prefetch" does its work in ticks that no frame runs.
/// "hexworld.follow" comes first in a tick, and "hexworld.fingerprint" last; edit blocks between them.
struct HexWorldPlugin {
    HexWorld blocks;

    void build(App& app);
};

/// Whether the blocks are those that the last loaded save was made with. Ask after loading a save that has no blocks of
/// its own, and calling `App::note_edit`.
bool blocks_match(const World& world);

}  // namespace shoal
