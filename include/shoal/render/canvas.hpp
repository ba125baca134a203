#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/transform/components.hpp>

#include <span>
#include <string>
#include <string_view>

namespace shoal {

namespace detail {
class Renderer;
}

/// Names a mesh of one Canvas.
enum class MeshId : std::uint32_t {};

/// The light and the backdrop.
struct Environment {
    /// The backdrop runs from one to the other. They also tint the shadowed sides, and the fog.
    vec3 above{0.10F, 0.38F, 0.52F};
    vec3 below{0.01F, 0.05F, 0.13F};
    vec3 sun_color{1.0F, 0.97F, 0.9F};
    vec3 towards_sun{0.3F, 0.85F, 0.45F};
    /// Things fade from `fog_start` beyond the camera's target, and are half gone `fog_depth` after that. A depth of 0
    /// means no fog.
    float fog_start = 0;
    float fog_depth = 0;
};

/// Singleton: what the next picture will show. Presentation systems fill it, on any thread; it is drawn and cleared at
/// the end of the frame.
class Canvas {
public:
    static constexpr bool shoal_transient = true;

    Environment environment;

    /// The mesh stays for as long as the canvas.
    MeshId add_mesh(Mesh mesh);

    /// Draws a mesh once for each matrix. All copies of a mesh in a frame are one draw call.
    void draw(MeshId mesh, std::span<const LocalToWorld> instances);

    void line(vec3 from, vec3 to, vec4 color);
    void wire_box(vec3 low, vec3 high, vec4 color);

    /// Adds a line to the text in the top left corner. Characters outside printable ASCII show as '?'.
    void print(std::string_view text);

    /// Forgets all that was drawn, and keeps the meshes.
    void clear();

private:
    friend class detail::Renderer;

    struct Batch {
        Mesh mesh;
        std::vector<LocalToWorld> instances;
    };

    struct LineEnd {
        vec3 position;
        vec4 color;
    };

    std::vector<Batch> batches_;
    std::vector<LineEnd> lines_;
    std::string text_;
};

}  // namespace shoal
