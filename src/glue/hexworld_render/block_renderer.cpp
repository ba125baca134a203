#include "glue/hexworld_render/block_renderer.hpp"

#include <shoal/hexworld/plugin.hpp>
#include <shoal/jobs/timeline.hpp>
#include <shoal/render/opengl.hpp>
#include <shoal/visual/viewports.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr std::string_view blocks_glsl =
#include "blocks.glsl.inc"
    ;

/// The lattice that corners lie on. blocks.glsl has the same.
constexpr glm::dvec3 corner_lattice{HexGrid::column_step / 2, 1, 0.5};

/// The faces to reserve for each chunk in range: half as many again as the generated landscape has.
constexpr std::size_t faces_per_chunk = 2400;

constexpr glm::dvec2 chunk_metres{HexGrid::chunk_side * HexGrid::column_step, HexGrid::chunk_side* HexGrid::row_step};

const Viewpoint* nearest_seeing(const HexWorld& blocks, vec3 target) {
    const Viewpoint* nearest = nullptr;
    float least = INFINITY;
    for (const Viewpoint& each : blocks.viewpoints()) {
        const float distance = glm::length(blocks.grid().offset(target, each.position));
        if (!each.observer.sees || !(distance < least)) continue;
        nearest = &each;
        least = distance;
    }
    return nearest;
}

}  // namespace

/// The bounding box of one or more sections of a chunk.
struct BlockRenderer::SectionBox {
    SectionBox(ivec2 chunk, int low_section, int sections) {
        const glm::dvec2 middle = (glm::dvec2(chunk) + 0.5) * chunk_metres - glm::dvec2(0.43, 0.75);
        half = glm::dvec3(chunk_metres.x / 2 + 0.5, sections * 8, chunk_metres.y / 2 + 0.3);
        center = glm::dvec3(middle.x, low_section * 16 + sections * 8, middle.y);
    }

    /// How far the box reaches from its centre along a direction.
    float reach(vec3 direction) const { return glm::dot(half, glm::abs(direction)); }

    bool touches(const CullingVolume& volume) const {
        return std::ranges::all_of(volume.planes(),
                                   [&](vec4 plane) { return glm::dot(plane, vec4(center, 1)) + reach(plane) >= 0; });
    }

    /// Whether any face in the box that looks towards `side` can face the camera.
    bool may_show(HexSide side, const RenderView& view) const {
        const vec3 normal = HexGrid::normal(side);
        return view.orthographic ? glm::dot(normal, view.forward) < 0
                                 : glm::dot(view.eye - center, normal) + reach(normal) > 0;
    }

    vec3 center;
    vec3 half;
};

struct BlockRenderer::PlacedSection {
    void add_to(FaceList& list, int group) const {
        const std::uint32_t count = faces->starts[group + 1] - faces->starts[group];
        if (count > 0) list.add(lap, faces->first + faces->starts[group], count);
    }

    const FaceBuffer::Section* faces;
    ivec2 lap;
    SectionBox box;
};

BlockRenderer::BlockRenderer(const HexWorld& blocks)
    : meshes_(blocks),
      grid_(blocks.grid()),
      shadow_shader_(concat({"#define SHADOW\n", blocks_glsl})),
      opaque_shader_(std::string(blocks_glsl)),
      translucent_shader_(concat({"#define TRANSLUCENT\n", blocks_glsl})) {
    for (int number = 0; number < KindSet::capacity; ++number) {
        const KindDefinition& kind = blocks.kinds()[static_cast<BlockKind>(number)];
        kind_colors_.insert(kind_colors_.end(), {kind.color, kind.under});
    }
    for (int stop = 0; stop <= 8; ++stop)
        overlay_colors_.emplace_back(BlockView::color(static_cast<float>(stop) / 8), 1);
}

void BlockRenderer::update(const HexWorld& blocks, const RenderFrame& frame) {
    const World& world = frame.world;
    Camera camera = frame.camera;
    ranges_.resize(1 + world.singleton<Viewports>().others.size());
    range_ = nullptr;
    const Viewpoint* const viewpoint = nearest_seeing(blocks, camera.target);
    // Over 10 million units out, a float cannot tell one block from the next.
    if (!viewpoint || !(glm::length(camera.target) + camera.distance < 1e7F)) return;

    range_ = &ranges_.at(frame.camera_index);
    const vec3 observer = camera.target + grid_.offset(camera.target, viewpoint->position);
    const ivec3 cell = grid_.cell_at(viewpoint->position);
    const vec3 lapped = observer - grid_.center(cell);
    const ivec2 lap = glm::round(glm::dvec2(lapped.x, lapped.z) / grid_.size());
    const auto* const streaming = world.try_singleton<Streaming>();
    {
        const Activity activity(world.jobs().timeline(), "hexworld.upload");
        const std::int64_t start = Timeline::now();
        move_range(grid_.chunk_of(cell) + lap * grid_.chunks, viewpoint->observer.radius);
        upload(!streaming || streaming->waits ? SIZE_MAX : std::size_t{1024} * std::max(streaming->upload_kib, 1),
               frame);
        frame.stats.block_upload_ms += static_cast<float>(Timeline::now() - start) * 1e-6F;
    }

    const vec3 back = camera.distance * camera.axes()[2];
    eye_ = glm::dvec3(camera.target) + glm::dvec3(back);
    camera.target = -back;
    eye_relative_to_clip_ =
        camera.world_to_clip(static_cast<float>(frame.viewport.z) / static_cast<float>(frame.viewport.w));
    // Wherever the observer is in its chunk, the range reaches about so far. A radius of 0 shows that chunk whole.
    const int radius = range_->radius;
    const glm::dvec2 reach = chunk_metres * (radius > 0 && !blocks.view().cut_away ? radius - 0.4 : 1e6);
    fade_ = glm::dvec4(observer.x - eye_.x, observer.z - eye_.z, 1.0 / reach);
}

void BlockRenderer::move_range(ivec2 middle, int radius) {
    Range& range = *range_;
    if (std::exchange(range.radius, radius) != radius) {
        range.offsets.clear();
        for (int z = -radius; z <= radius; ++z) {
            for (int x = -radius; x <= radius; ++x) {
                if (BlockObserver{radius}.in_range({x, z})) range.offsets.emplace_back(x, z);
            }
        }
        std::ranges::sort(range.offsets, {},
                          [](ivec2 away) { return std::tuple(away.x * away.x + away.y * away.y, away.x, away.y); });
        faces_.reserve(faces_per_chunk * std::min<std::size_t>(range.offsets.size(), grid_.chunk_count()));
    } else if (middle == range.middle) {
        return;
    }
    range.middle = middle;
    faces_.evict([&](int chunk) {
        return std::ranges::none_of(ranges_, [&](const Range& each) {
            const ivec2 ahead = grid_.wrap_chunk(grid_.chunk_at_index(chunk) - each.middle);
            return each.radius >= 0 && BlockObserver{each.radius + 1}.in_range(glm::min(ahead, grid_.chunks - ahead));
        });
    });
}

void BlockRenderer::upload(std::size_t budget, const RenderFrame& frame) {
    std::size_t sent = 0;
    auto whole_radius = static_cast<float>(range_->radius);
    for (const ivec2 away : range_->offsets) {
        const int number = grid_.chunk_index(range_->middle + away);
        const FaceBuffer::Chunk* const entry = faces_.find(number);
        if (meshes_.version(number) > (entry ? entry->version : 0) && sent < budget) {
            sent += faces_.upload(meshes_, number);
            if (faces_.find(number)->version != meshes_.version(number))
                frame.report(
                    "the graphics driver has no room for the furthest blocks: give the observer a smaller radius");
        } else if (!entry) {
            whole_radius = std::min(whole_radius, std::max(glm::length(vec2(away)) - 1, 0.0F));
        }
    }
    frame.stats.uploaded += sent;
    if (frame.camera_index == 0) frame.stats.block_radius = whole_radius;
}

void BlockRenderer::each_section(const CullingVolume& volume, FunctionRef<void(const PlacedSection&)> visit) const {
    for (const ivec2 away : range_->offsets) {
        const ivec2 chunk = range_->middle + away;
        if (!SectionBox(chunk, 0, HexGrid::sections).touches(volume)) continue;
        const FaceBuffer::Chunk* const entry = faces_.find(grid_.chunk_index(chunk));
        if (!entry || !meshes_.shows(chunk)) continue;
        for (int section = HexGrid::sections - 1; section >= 0; --section) {
            const FaceBuffer::Section& faces = entry->sections[section];
            const SectionBox box(chunk, section, 1);
            if (faces.starts.back() > 0 && box.touches(volume))
                visit({&faces, lap_of(chunk) - lap_of(range_->middle), box});
        }
    }
}

void BlockRenderer::list_opaque(const CullingVolume& volume,
                                FunctionRef<bool(const PlacedSection&, HexSide)> may_show) {
    caps_.clear();
    sides_.clear();
    each_section(volume, [&](const PlacedSection& section) {
        for (int group = 0; group < SectionFaces::first_translucent_group; ++group) {
            if (may_show(section, static_cast<HexSide>(group))) section.add_to(group < 6 ? sides_ : caps_, group);
        }
    });
}

void BlockRenderer::draw_shadows(const RenderFrame& frame, const ShadowView& shadow) {
    list_opaque(shadow.casters, [&](const PlacedSection& /*section*/, HexSide side) {
        return shadow.texel == 0 || glm::dot(HexGrid::normal(side), frame.view.towards_sun) > 0;
    });
    draw(shadow_shader_, {&caps_, &sides_}, frame);
}

void BlockRenderer::draw_opaque(const RenderFrame& frame) {
    list_opaque(frame.view.frustum,
                [&](const PlacedSection& section, HexSide side) { return section.box.may_show(side, frame.view); });
    draw(opaque_shader_, {&caps_, &sides_}, frame);
}

void BlockRenderer::draw_translucent(const RenderFrame& frame) {
    constexpr int first_group = SectionFaces::first_translucent_group;
    const vec3 eye = frame.view.eye;
    std::vector<PlacedSection> sections;
    each_section(frame.view.frustum, [&](const PlacedSection& section) {
        if (section.faces->starts[first_group] != section.faces->starts.back()) sections.push_back(section);
    });
    // Sections go from far to near, and within each, first the faces that look away.
    std::ranges::sort(sections, std::greater(),
                      [&](const PlacedSection& each) { return glm::distance(each.box.center, eye); });
    translucent_.clear();
    for (const PlacedSection& section : sections) {
        for (const bool facing : {false, true}) {
            for (const HexSide side : HexGrid::sides) {
                if ((glm::dot(HexGrid::normal(side), eye - section.box.center) > 0) == facing)
                    section.add_to(translucent_, first_group + static_cast<int>(side));
            }
        }
    }
    draw(translucent_shader_, {&translucent_}, frame);
}

void BlockRenderer::draw(SceneProgram& shader, std::initializer_list<FaceList*> lists, const RenderFrame& frame) {
    if (std::ranges::all_of(lists, &FaceList::empty)) return;
    const gl::Program* const program = shader.use(frame, frame.tier.has_effects);
    if (!program) return;
    const glm::dvec3 eye_cell = glm::floor(eye_ / corner_lattice);
    const ivec3 lap_size(2 * grid_.cells().x, 0, 3 * grid_.cells().y);
    const ivec2 lap = lap_of(range_->middle);
    program->set("u_kinds", kind_colors_);
    program->set("u_scale", overlay_colors_);
    program->set("u_away_to_clip", eye_relative_to_clip_);
    program->set("u_range", fade_);
    program->set("u_lap_size", lap_size);
    program->set("u_eye_cell", ivec3(eye_cell) - lap_size * ivec3(lap.x, 0, lap.y));
    program->set("u_eye_rest", vec3(eye_ - eye_cell * corner_lattice));
    program->set("u_faces", 1);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, faces_.texture());
    for (FaceList* list : lists) list->draw(*program, frame.stats);
}

}  // namespace shoal::detail
