#include "visual/lod/lod_generation.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <span>

namespace shoal::detail {
namespace {

using Indices = std::vector<std::uint32_t>;

/// The largest error that a generated LOD may show on the screen.
constexpr float error_in_pixels = 1.5F;
/// A LOD aims at `wanted_share` of the triangles of the one before, and is dropped if it keeps more than
/// `useful_share`.
constexpr float wanted_share = 0.4F;
constexpr float useful_share = 0.7F;
constexpr std::size_t fewest_triangles = 16;
/// The share of the finest LOD's surface area that a coarser one must keep.
constexpr double least_area = 0.75;
/// A LOD's error counts as at least this share of its mean edge, since the shape at rest says nothing of what colours,
/// clips and shaders do inside a triangle.
constexpr float error_of_an_edge = 0.2F;

DrawRange append(Indices& all, std::span<const std::uint32_t> more) {
    const DrawRange range{static_cast<std::uint32_t>(all.size()), static_cast<std::uint32_t>(more.size())};
    all.insert(all.end(), more.begin(), more.end());
    return range;
}

/// Makes coarser and coarser versions of one part of a model, with meshoptimizer.
class Simplifier {
public:
    Simplifier(std::span<const Vertex> vertices, std::span<const std::uint32_t> indices) {
        // The part gets a compact copy of its own vertices, so that many small parts cost no more than one large.
        originals_.assign(indices.begin(), indices.end());
        std::ranges::sort(originals_);
        originals_.erase(std::ranges::unique(originals_).begin(), originals_.end());
        std::vector<Vertex> but_for_normals;
        for (const std::uint32_t index : originals_) {
            vertices_.push_back(vertices[index]);
            but_for_normals.emplace_back(vertices[index]).normal = vec3(0);
        }
        Indices own;
        for (const std::uint32_t index : indices)
            own.push_back(static_cast<std::uint32_t>(std::ranges::lower_bound(originals_, index) - originals_.begin()));

        // Weld vertices that differ only in their normals. A crease would otherwise be a seam that cannot move, and a
        // flat-shaded mesh has nothing but creases.
        // The simplifier must see only the welded vertices, or it takes their twins for seams and may return those.
        Indices remap(vertices_.size());
        positions_.resize(meshopt_generateVertexRemap(remap.data(), nullptr, remap.size(), but_for_normals.data(),
                                                      but_for_normals.size(), sizeof(Vertex)));
        welded_from_.resize(positions_.size());
        for (std::uint32_t vertex = 0; vertex < remap.size(); ++vertex) {
            positions_[remap[vertex]] = vertices_[vertex].position;
            if (welded_from_[remap[vertex]].size() < max_welded_from) welded_from_[remap[vertex]].push_back(vertex);
        }
        for (const std::uint32_t vertex : own) welded_.push_back(remap[vertex]);
        current_ = welded_;
    }

    /// Simplifies one step further, and returns the error of the result in the model's units.
    float coarsen() {
        if (current_.size() < 3 * fewest_triangles) return error_;
        const auto before = static_cast<float>(current_.size());
        const auto wanted = static_cast<std::size_t>(before * wanted_share);
        const float* const positions = &positions_.front().x;
        Indices next(welded_.size());
        float error = 0;
        std::size_t count = meshopt_simplify(next.data(), welded_.data(), welded_.size(), positions, positions_.size(),
                                             sizeof(vec3), wanted, 0.1F, 0, &error);
        // Seams or many small pieces have stopped the edge collapses. The sloppy method merges whatever is close.
        if (static_cast<float>(count) > before * useful_share) {
            count = meshopt_simplifySloppy(next.data(), welded_.data(), welded_.size(), positions, positions_.size(),
                                           sizeof(vec3), wanted, 0.3F, &error);
        }
        if (count == 0 || count >= current_.size()) return error_;
        next.resize(count);
        current_ = std::move(next);
        error *= meshopt_simplifyScale(positions, positions_.size(), sizeof(vec3));
        return error_ = std::max({error_, error, error_of_an_edge * mean_edge()});
    }

    /// The present triangles, as indices of the model's vertices. Of the vertices that were welded into one, each
    /// triangle gets the one whose normal is most like its own.
    Indices indices() const {
        Indices chosen;
        for (std::size_t i = 0; i < current_.size(); ++i) {
            const std::size_t first = i - i % 3;
            const vec3 facing = glm::cross(corner(first + 1) - corner(first), corner(first + 2) - corner(first));
            const auto likeness = [&](std::uint32_t twin) { return glm::dot(vertices_[twin].normal, facing); };
            chosen.push_back(originals_[std::ranges::max(welded_from_[current_[i]], {}, likeness)]);
        }
        return chosen;
    }

private:
    static constexpr std::size_t max_welded_from = 32;

    vec3 corner(std::size_t i) const { return positions_[current_[i]]; }

    float mean_edge() const {
        double sum = 0;
        for (std::size_t i = 0; i < current_.size(); ++i)
            sum += glm::distance(corner(i), corner(i % 3 == 2 ? i - 2 : i + 1));
        return static_cast<float>(sum / static_cast<double>(current_.size()));
    }

    /// For each of the part's vertices, its index in the model.
    Indices originals_;
    std::vector<Vertex> vertices_;
    Indices welded_;
    /// For each welded vertex, its position, and the vertices that were merged into it.
    std::vector<vec3> positions_;
    std::vector<Indices> welded_from_;
    Indices current_;
    float error_ = 0;
};

double area_of(std::span<const Vertex> vertices, std::span<const std::uint32_t> triangles, float inflation) {
    double sum = 0;
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const auto at = [&](std::size_t which) {
            const Vertex& vertex = vertices[triangles[i + which]];
            return glm::dvec3(vertex.position + inflation * vertex.normal);
        };
        sum += glm::length(glm::cross(at(1) - at(0), at(2) - at(0))) / 2;
    }
    return sum;
}

/// How far, up to `most`, a LOD's vertices must move out along their normals for its surface to have the original
/// `area`. Simplified limbs get thinner: each by less than a pixel, but a crowd would thin out.
float inflation_for(std::span<const Vertex> vertices, std::span<const std::uint32_t> triangles, double area,
                    float most) {
    const double shrunk = area_of(vertices, triangles, 0);
    if (!(shrunk < 0.9 * area && area_of(vertices, triangles, most) > 1.05 * shrunk)) return 0;
    float inflation = 0;
    for (int halvings = 0; halvings < 6; ++halvings) {
        most /= 2;
        if (area_of(vertices, triangles, inflation + most) < area) inflation += most;
    }
    return inflation;
}

void generate_lods(LodGeometry& geometry) {
    const Model& model = geometry.source->model;
    std::vector<Simplifier> parts;
    std::size_t finer_count = 0;
    for (const Model::Part& part : model.parts) {
        parts.emplace_back(model.mesh.vertices,
                           std::span(model.mesh.indices).subspan(part.first_index, part.index_count));
        finer_count += part.index_count;
    }
    const double area = area_of(model.mesh.vertices, model.mesh.indices, 0);
    while (geometry.lods.size() < Assets::max_levels) {
        float error = 0;
        std::vector<Indices> made;
        std::size_t count = 0;
        for (Simplifier& part : parts) {
            error = std::max(error, part.coarsen());
            count += made.emplace_back(part.indices()).size();
        }
        if (!(error > 0) || static_cast<float>(count) > static_cast<float>(finer_count) * useful_share) return;
        Indices whole;
        for (const Indices& part : made) append(whole, part);
        const float inflation = inflation_for(geometry.vertices, whole, area, error / 2);
        if (area_of(geometry.vertices, whole, inflation) < least_area * area) return;

        finer_count = count;
        DrawGeometry::Lod lod{.max_pixels = error_in_pixels * 2 * geometry.radius / error, .inflation = inflation};
        for (const Indices& part : made) lod.parts.push_back(append(geometry.indices, part));
        geometry.lods.push_back(std::move(lod));
    }
}

/// Sets the bounding sphere, which covers the rest pose and every clip.
void fit_bounding_sphere(LodGeometry& geometry) {
    Bounds box;
    for (const Vertex& vertex : geometry.vertices) box.include(vertex.position);
    const std::vector<Clip>& clips = geometry.source->model.clips;
    for (const Clip& clip : clips) {
        box.include(clip.bounds.low);
        box.include(clip.bounds.high);
    }
    geometry.center = (box.low + box.high) / 2.0F;
    if (!clips.empty()) geometry.radius = glm::distance(box.high, geometry.center);
    for (const Vertex& vertex : geometry.vertices)
        geometry.radius = std::max(geometry.radius, glm::distance(vertex.position, geometry.center));
}

}  // namespace

LodGeometry::LodGeometry(std::shared_ptr<const ModelAsset> asset) : source(std::move(asset)) {
    model = &source->model;
    if (source->sheet) sheet = &*source->sheet;
    if (model->has_skin()) skin = std::make_unique<SkinTextures>(*model);
    vertices = model->mesh.vertices;
    indices = model->mesh.indices;
    lods.resize(1);
    for (const Model::Part& part : source->model.parts) lods[0].parts.push_back({part.first_index, part.index_count});
    for (const MeshLevel& given : source->levels ? *source->levels : std::span<const MeshLevel>()) {
        Indices shifted = given.mesh.indices;
        for (std::uint32_t& index : shifted) index += static_cast<std::uint32_t>(vertices.size());
        vertices.insert(vertices.end(), given.mesh.vertices.begin(), given.mesh.vertices.end());
        lods.push_back({given.pixels, {append(indices, shifted)}});
    }
    fit_bounding_sphere(*this);
    if (!source->levels) generate_lods(*this);
}

}  // namespace shoal::detail
