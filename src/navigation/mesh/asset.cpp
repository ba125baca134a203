#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/core/float_mode.hpp>

#include "navigation/mesh/mesh.hpp"

namespace shoal {
namespace {

constexpr std::uint64_t max_mesh_file_bytes = 128 << 20;

Result<NavMesh> mesh_of(const container::Unpacked& file, std::string_view name) {
    const DefaultFloatMode float_mode;
    return detail::unless_refused({"cannot read '", name, "': "}, [&] {
        return NavMesh(std::make_shared<detail::nav::Mesh>(detail::nav::decode(file.contents)));
    });
}

}  // namespace

Result<NavMesh> NavMesh::read(std::string_view path) {
    const Result<container::Unpacked> file = container::read(path, &container::nav_mesh_format, max_mesh_file_bytes);
    return file ? mesh_of(*file, path) : file.error();
}

Result<NavMesh> NavMesh::parse(std::string_view bytes, std::string_view name) {
    const Result<container::Unpacked> file = container::unpack(bytes, &container::nav_mesh_format, max_mesh_file_bytes);
    return file ? mesh_of(*file, name) : Error{detail::concat({"cannot read '", name, "': ", file.error().message})};
}

Status NavMesh::write(std::string_view path) const {
    if (!data_) return Error{detail::concat({"cannot write '", path, "': the navigation mesh is empty"})};
    return container::write(path, container::nav_mesh_format, encode(data_->outline));
}

std::uint64_t NavMesh::digest() const { return data_ ? data_->digest : 0; }

std::size_t NavMesh::polygon_count() const { return data_ ? data_->size() : 0; }

void NavMesh::each_polygon(FunctionRef<void(std::span<const vec3>)> visit) const {
    if (!data_) return;
    std::array<vec3, detail::nav::max_corners> corners;
    for (const detail::nav::Polygon& polygon : data_->polygons) {
        for (std::uint32_t i = 0; i < polygon.edge_count; ++i) corners[i] = data_->corner(polygon.first_edge + i);
        visit(std::span(corners).first(polygon.edge_count));
    }
}

}  // namespace shoal
