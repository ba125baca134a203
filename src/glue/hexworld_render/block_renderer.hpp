#pragma once

#include <shoal/hexworld/meshes.hpp>
#include <shoal/render/pass.hpp>

#include <vector>

#include "glue/hexworld_render/face_buffer.hpp"
#include "glue/hexworld_render/face_list.hpp"

namespace shoal::detail {

/// Uploads, culls and draws the chunks of one HexWorld. Each camera shows those in range of one BlockObserver: of those
/// with `sees` set, the nearest to its target.
class BlockRenderer {
public:
    explicit BlockRenderer(const HexWorld& blocks);

    bool is_for(const HexWorld& blocks) const { return meshes_.is_of(blocks); }

    /// Starts a camera's picture: uploads new meshes, nearest first and within the frame's budget.
    void update(const HexWorld& blocks, const RenderFrame& frame);
    bool shows_anything() const { return range_ != nullptr; }
    void draw_shadows(const RenderFrame& frame, const ShadowView& shadow);
    void draw_opaque(const RenderFrame& frame);
    void draw_translucent(const RenderFrame& frame);

private:
    /// The chunks that one camera draws.
    struct Range {
        /// The observer's chunk, in the repeat of the wrapping world that the camera is in.
        ivec2 middle{0};
        int radius = -1;
        /// The offset from `middle` of each chunk, nearest first.
        std::vector<ivec2> offsets;
    };

    struct SectionBox;
    /// A section that has faces, and the repeat of the world that it lies in, counted from that of the range's middle.
    struct PlacedSection;

    /// Moves the range, and frees the faces of chunks that are well outside all ranges.
    void move_range(ivec2 middle, int radius);
    void upload(std::size_t budget, const RenderFrame& frame);
    /// Visits the sections that touch a volume: chunks from near to far, and in each from the top down, since the
    /// ground hides the caves.
    void each_section(const CullingVolume& volume, FunctionRef<void(const PlacedSection&)> visit) const;
    void list_opaque(const CullingVolume& volume, FunctionRef<bool(const PlacedSection&, HexSide)> may_show);
    void draw(SceneProgram& shader, std::initializer_list<FaceList*> lists, const RenderFrame& frame);
    ivec2 lap_of(ivec2 chunk) const { return (chunk - grid_.wrap_chunk(chunk)) / grid_.chunks; }

    BlockMeshes meshes_;
    HexGrid grid_;
    FaceBuffer faces_;
    /// Two colours for each kind of block, and the scale of an overlay.
    std::vector<vec4> kind_colors_;
    std::vector<vec4> overlay_colors_;
    SceneProgram shadow_shader_;
    SceneProgram opaque_shader_;
    SceneProgram translucent_shader_;
    FaceList caps_{FaceList::Shape::hexagons};
    FaceList sides_{FaceList::Shape::rectangles};
    FaceList translucent_{FaceList::Shape::hexagons};

    /// By `RenderFrame::camera_index`; and that of this picture, or null if it has no observer.
    std::vector<Range> ranges_;
    Range* range_ = nullptr;
    /// The camera's position in this picture. Rendering is camera-relative, to keep precision far from the origin.
    glm::dvec3 eye_{0};
    mat4 eye_relative_to_clip_{1};
    /// The uniform u_range, by which blocks fade into the sky at the edge of the range.
    vec4 fade_{0};
};

}  // namespace shoal::detail
