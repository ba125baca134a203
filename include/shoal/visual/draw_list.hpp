#pragma once

#include <shoal/transform/components.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/gpu_device.hpp>
#include <shoal/visual/look.hpp>
#include <shoal/visual/render_view.hpp>
#include <shoal/visual/skin_textures.hpp>

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

// What a rendering backend draws. A game needs none of this: the RenderPlugin is such a backend.
namespace shoal {

class World;

namespace detail {
class Batcher;
class CasterLists;
}  // namespace detail

/// The blend mode of one material under a Look. A result of `Blend::automatic` means opaque.
Blend effective_blend(const Look& look, const Material& material);
/// Whether surfaces of a blend mode hide what is behind them, and so may cast shadows.
inline bool writes_depth(Blend blend) { return blend != Blend::mix && blend != Blend::add; }

/// A range of indices or of instances.
struct DrawRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// A model with all its levels of detail (LODs), as one vertex buffer and one index buffer. It never changes, so a
/// backend uploads it once.
struct DrawGeometry {
    struct Lod {
        /// The LOD is used while an instance's bounding sphere is at most this many pixels across.
        float max_pixels = INFINITY;
        /// The range of `indices` for each of the model's parts.
        std::vector<DrawRange> parts;
        /// How far to push the vertices out along their normals, so that simplified limbs keep their bulk.
        float inflation = 0;
    };

    /// The model's parts, materials, textures and baked frames. Never null.
    const Model* model = nullptr;
    /// Null unless the model is a sprite.
    const SpriteSheet* sheet = nullptr;
    /// The model's own vertices come first. Generated LODs use no others, so they share its baked frames.
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    /// From the finest LOD to the coarsest.
    std::vector<Lod> lods;
    /// Null unless the model has a skin.
    std::unique_ptr<const SkinTextures> skin;
};

/// Which baked frames an instance shows, which of `DrawItem::live_poses`, or which cell of a sprite sheet. In a list of
/// poses the rest pose comes first, so frame n is pose n + 1.
struct AnimationSample {
    /// The frame number that stands for the rest pose.
    static constexpr std::uint32_t rest = UINT32_MAX;

    /// The frame of the clip that plays, and that of the clip that fades out, among all the model's frames.
    std::uint32_t frame;
    std::uint32_t fading_frame;
    /// How far each of the two clips is towards its next frame, in 65,535ths. The playing clip's is in the low half.
    std::uint32_t fractions;
    /// The fading clip's share of the pose.
    float fading_weight;
};

/// The per-instance data of a DrawItem. A draw reads a range of `indices`, and each of those is an index into all the
/// other buffers. The last three are null while no instance has needed them.
struct InstanceBuffers {
    /// The `previous_offsets` entry of an instance that has no previous matrix.
    static constexpr std::int32_t no_previous = INT32_MIN;

    /// Of std::uint32_t: the instances that have passed culling.
    const GpuBuffer* indices = nullptr;
    /// Of LocalToWorld: the matrices at the last tick.
    const GpuBuffer* matrices = nullptr;
    /// Of LocalToWorld: the matrices to interpolate from. Read them only if `DrawItem::interpolation` is under 1.
    const GpuBuffer* previous_matrices = nullptr;
    /// Of std::int32_t: what to add to an index to find the instance in `previous_matrices`. It may be null while
    /// `DrawItem::interpolation` is 1.
    const GpuBuffer* previous_offsets = nullptr;
    /// Of RGBA8: each instance's Tint.
    const GpuBuffer* tints = nullptr;
    /// Of vec4: each instance's ShaderValues.
    const GpuBuffer* values = nullptr;
    /// Of AnimationSample: each instance's Playback.
    const GpuBuffer* animation = nullptr;
};

/// One instanced draw call for each part of a model.
struct InstancedDraw {
    /// A range of `InstanceBuffers::indices`. It is never empty.
    DrawRange instances;
    /// An index into `DrawGeometry::lods`.
    int lod = 0;
    /// Whether these instances are mirrored, so that their front faces wind clockwise.
    bool mirrored = false;
};

/// All that there is to draw of one Look. Its instances with live poses are an item of their own.
struct DrawItem {
    const Look* look = nullptr;
    /// The assets that the Look names. The last two are null if it names none. A backend can key its uploads on a
    /// std::weak_ptr of each, which expires when the asset is no longer used.
    std::shared_ptr<const DrawGeometry> geometry;
    std::shared_ptr<const Texture> texture;
    std::shared_ptr<const Shader> shader;

    InstanceBuffers buffers;
    /// If the instances have live poses: those of this frame, in the place of `SkinTextures::poses`.
    std::span<const vec4> live_poses;
    /// How far to blend from the previous matrices to the present ones, from 0 to 1.
    float interpolation = 1;
    /// An instance that has moved further than this between its two matrices is shown at the present one.
    float max_interpolated_distance = 0;

    /// The instances that the camera sees.
    std::span<const InstancedDraw> visible;
    /// The instances to draw into each of the sun's cascades. Those of the first are the casters of all lights.
    std::array<std::span<const InstancedDraw>, TierFeatures::max_cascades> shadow_casters;
    /// If any part blends by `Blend::mix`: the visible instances once more, as one draw sorted from far to near.
    std::span<const InstancedDraw> back_to_front;
    /// The mean depth of `back_to_front`, by which to order the items.
    float mean_depth = 0;
    /// Whether any instance is mirrored. `back_to_front` then holds both windings.
    bool has_mirrored = false;
};

/// The instances to draw into one shadow map of a point or spot light.
struct ShadowCasters {
    struct Item {
        const DrawItem* item;
        std::span<const InstancedDraw> draws;
    };

    /// What the draws' ranges are of, in place of `InstanceBuffers::indices`.
    const GpuBuffer* indices = nullptr;
    std::span<const Item> items;
};

/// Instances that are no entities, for one frame (immediate mode).
struct ImmediateInstances {
    const Look* look;
    std::span<const LocalToWorld> matrices;
    /// One for each matrix.
    std::span<const Tint> tints;
};

/// The list of what to draw of one world (a render queue). It finds the entities and local objects with a Look, culls
/// them, chooses their levels of detail, and keeps their data in GPU buffers, where it uploads only what has changed.
class DrawList {
public:
    /// The device must outlive the list.
    explicit DrawList(GpuDevice& device);
    DrawList(const DrawList&) = delete;
    DrawList& operator=(const DrawList&) = delete;
    ~DrawList();

    /// Brings the list up to date for one frame, with the help of the world's threads. Give it the same world each
    /// time, which must have the VisualPlugin. `lag` is how far the picture is behind the last tick, in ticks. For
    /// several cameras, update and draw for each in turn: the entities are uploaded only once.
    void update(const World& world, const RenderView& view, float lag,
                std::span<const ImmediateInstances> immediate = {});

    /// An item for each Look that has instances. All that an item points to is valid until the next `update`.
    std::span<const DrawItem> items() const { return items_; }
    /// Of the items' shadow casters, those that matter to one face round a light. The view must have included the
    /// light's `bounds`. The result lasts until the next call.
    ShadowCasters cull_casters(const ShadowView& face, vec4 bounds);
    /// How many bytes the last `update` has uploaded.
    std::size_t uploaded_bytes() const;
    /// A sentence for each missing asset, and for each Look with more instances than the device has room for.
    std::span<const std::string> problems() const;

private:
    std::unique_ptr<detail::Batcher> batcher_;
    std::unique_ptr<detail::CasterLists> casters_;
    std::vector<DrawItem> items_;
    std::vector<InstancedDraw> draws_;
};

}  // namespace shoal
