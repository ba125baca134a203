#include <shoal/render/canvas.hpp>

#include <shoal/core/check.hpp>
#include <shoal/transform/debug_draw.hpp>

namespace shoal {

MeshId Canvas::add_mesh(Mesh mesh) {
    SHOAL_REQUIRE(mesh.indices.size() % 3 == 0, "a mesh has ", mesh.indices.size(),
                  " indices, which is no whole number of triangles");
    for (const std::uint32_t index : mesh.indices) {
        SHOAL_REQUIRE(index < mesh.vertices.size(), "a mesh has the index ", index, " but only ", mesh.vertices.size(),
                      " vertices");
    }
    batches_.push_back({std::move(mesh), {}});
    return static_cast<MeshId>(batches_.size() - 1);
}

void Canvas::draw(MeshId mesh, std::span<const LocalToWorld> instances) {
    const auto index = static_cast<std::size_t>(mesh);
    SHOAL_REQUIRE(index < batches_.size(), "this canvas has no mesh ", index, ": draw what its add_mesh() returned");
    std::vector<LocalToWorld>& all = batches_[index].instances;
    all.insert(all.end(), instances.begin(), instances.end());
}

void Canvas::line(vec3 from, vec3 to, vec4 color) {
    lines_.push_back({from, color});
    lines_.push_back({to, color});
}

void Canvas::wire_box(vec3 low, vec3 high, vec4 color) {
    detail::each_edge_of_box(low, high, [&](vec3 from, vec3 to) { line(from, to, color); });
}

void Canvas::print(std::string_view text) {
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if ((byte & 0xC0) == 0x80) continue;  // The rest of a UTF-8 character, which has its '?' already.
        text_ += byte == '\n' || (byte >= ' ' && byte <= '~') ? letter : '?';
    }
    text_ += '\n';
}

void Canvas::clear() {
    for (Batch& batch : batches_) batch.instances.clear();
    lines_.clear();
    text_.clear();
}

}  // namespace shoal
