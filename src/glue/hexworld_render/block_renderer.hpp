#pragma once

#include <shoal/hexworld/meshes.hpp>
#include <shoal/render/opengl.hpp>
#include <shoal/render/pass.hpp>

#include <memory>
#include <vector>

#include "glue/hexworld_render/face_buffer.hpp"

namespace shoal::detail {

/// Uploads, culls and draws the chunks of one HexWorld that are in range of one BlockObserver: of those with `sees`
/// set, the nearest to the camera's target.
class BlockRenderer {
public:
    /// Creates the renderer for a block world. Fails if the driver does not compile the blocks' shader.
    static Result<std::unique_ptr<BlockRenderer>> make(const HexWorld& blocks);

    bool is_for(const HexWorld& blocks) const { return meshes_.is_of(blocks); }

    /// Uploads new meshes, nearest first and within the frame's budget, and lists the faces that the view may show.
    void update(const HexWorld& blocks, const RenderFrame& frame);
    void draw_opaque(RenderStats& stats) const { draw(opaque_, stats); }
    void draw_translucent(RenderStats& stats) const { draw(translucent_, stats); }

private:
    /// The runs of faces that one stage draws, in order, as the arrays that glMultiDrawElementsBaseVertex takes.
    struct DrawCommands {
        /// The world wraps, and each repeat of it is a *lap*. The runs from `first` on lie in the lap at `offset`.
        struct Lap {
            ivec2 offset;
            std::size_t first;
        };

        void clear();
        /// Adds one group of a section's faces, by lengthening the last run if the two are adjacent.
        void add(ivec2 lap, const FaceBuffer::Section& section, int group);

        gl::Program program;
        std::vector<Lap> laps = {};
        std::vector<GLsizei> counts = {};
        std::vector<const void*> index_offsets = {};
        std::vector<GLint> base_vertices = {};
    };

    BlockRenderer(const HexWorld& blocks, gl::Program opaque, gl::Program translucent);

    /// Moves the range of chunks to draw, and frees the faces of chunks that are well outside it.
    void set_range(ivec2 middle, int radius);
    void upload(std::size_t budget, RenderStats& stats);
    /// Fills both lists of commands, by frustum culling of sections and back-face culling of their groups.
    void cull(const RenderView& view);
    void draw(const DrawCommands& commands, RenderStats& stats) const;

    BlockMeshes meshes_;
    HexGrid grid_;
    FaceBuffer faces_;
    gl::VertexArray array_;
    gl::Buffer indices_;
    DrawCommands opaque_;
    DrawCommands translucent_;

    /// The centre of the drawn range: the observer's chunk, in the repeat of the wrapping world that the camera is in.
    ivec2 middle_{0};
    int radius_ = -1;
    /// The offset from `middle_` of each chunk in range, nearest first.
    std::vector<ivec2> range_;

    /// The camera's position in this frame. Rendering is camera-relative, to keep precision far from the origin.
    glm::dvec3 eye_{0};
    mat4 eye_relative_to_clip_{1};
    /// The uniform u_range, by which blocks fade into the sky at the edge of the range.
    vec4 fade_{0};
};

}  // namespace shoal::detail
