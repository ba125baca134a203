#pragma once

#include <shoal/render/plugin.hpp>

#include "hexworld/state.hpp"
#include "render/face_store.hpp"
#include "visual/render_view.hpp"

namespace shoal::detail {

/// Draws the range of the seeing observer that is nearest to the camera's target.
class BlockDrawer {
public:
    static Result<std::unique_ptr<BlockDrawer>> make(const HexWorld& blocks);

    bool is_for(const HexWorld& blocks) const { return world_.lock().get() == &hex::State::of(blocks); }

    /// Sends new meshes, nearest first and within the budget, and finds the faces that the view may show.
    void update(const World& world, const RenderView& view, float aspect, RenderStats& stats);
    void draw_opaque(RenderStats& stats) { draw(opaque_, stats); }
    void draw_translucent(RenderStats& stats) { draw(translucent_, stats); }

private:
    /// Runs of faces, in the order of drawing, as glMultiDrawElementsBaseVertex takes them.
    struct Pass {
        /// The runs from `first` on are of one lap of the world.
        struct Lap {
            ivec2 offset;
            std::size_t first;
        };

        void clear();
        /// It lengthens the last run if it can.
        void add(ivec2 lap, const FaceStore::Part& part, int group);

        gl::Program program;
        std::vector<Lap> laps = {};
        std::vector<GLsizei> counts = {};
        std::vector<const void*> patterns = {};
        std::vector<GLint> bases = {};
    };

    BlockDrawer(const HexWorld& blocks, gl::Program opaque, gl::Program translucent);

    void set_range(ivec2 middle, int radius, const hex::State& state);
    void upload(const hex::State& state, std::size_t budget, RenderStats& stats);
    void cull(const hex::State& state, const RenderView& view);
    void draw(const Pass& pass, RenderStats& stats) const;

    std::weak_ptr<hex::State> world_;
    HexGrid grid_;
    FaceStore store_;
    gl::VertexArray array_;
    gl::Buffer indices_;
    Pass opaque_;
    Pass translucent_;

    /// The observer's chunk, in the lap of the world that the camera is in.
    ivec2 middle_{0};
    int radius_ = -1;
    /// From there to each chunk in range, nearest first.
    std::vector<ivec2> range_;

    /// This frame's uniforms.
    glm::dvec3 eye_{0};
    mat4 away_to_clip_{1};
    vec4 fade_{0};
};

}  // namespace shoal::detail
